#pragma once
#include <memory>

namespace reelay {
struct binding_manager {};
using data_mgr_t = std::shared_ptr<binding_manager>;
} // namespace reelay
