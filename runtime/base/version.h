#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#define LTLFC_VERSION "0.1.0"

#endif
