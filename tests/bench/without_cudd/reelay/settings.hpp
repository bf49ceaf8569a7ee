#pragma once
#include "reelay/settings/discrete_timed/setting.hpp"
