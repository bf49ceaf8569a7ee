# find_package(Ltlfc) gives LTLFC_EXECUTABLE and
#
#   ltlfc_add_monitor(<target> SPEC <file> [NAME <name>] [STYLE unrolled|table] [HEADER_ONLY]
#                     [FIELD_PREFIX <text>] [FAILURES none|known|all] [CAPACITY <n>]
#                     [OPTIONS <more arguments for ltlfc emit>...])
#
# which adds a library with NAME.h on its include path. It is generated again whenever the spec or
# ltlfc changes. NAME is the target's name unless given. install(TARGETS) installs the header too.

if(CMAKE_VERSION VERSION_LESS 3.19)
  set(Ltlfc_FOUND FALSE)
  set(Ltlfc_NOT_FOUND_MESSAGE "Ltlfc needs CMake 3.19 or later.")
  return()
endif()

# Beside this file as installed, or in a source tree. It runs on the host, also in a cross build.
find_program(LTLFC_EXECUTABLE ltlfc
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../build"
  DOC "The ltlfc compiler"
  NO_CMAKE_FIND_ROOT_PATH)
if(NOT LTLFC_EXECUTABLE)
  set(Ltlfc_FOUND FALSE)
  set(Ltlfc_NOT_FOUND_MESSAGE "The ltlfc program was not found; set LTLFC_EXECUTABLE.")
  return()
endif()

function(ltlfc_add_monitor target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HEADER_ONLY"
                        "SPEC;NAME;STYLE;FIELD_PREFIX;FAILURES;CAPACITY" "OPTIONS")
  if(NOT DEFINED arg_SPEC OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: ltlfc_add_monitor(<target> SPEC <file> [NAME <name>] "
                        "[STYLE unrolled|table] [HEADER_ONLY] [FIELD_PREFIX <text>] "
                        "[FAILURES none|known|all] [CAPACITY <n>] [OPTIONS ...])")
  endif()
  if(NOT DEFINED arg_NAME)
    string(MAKE_C_IDENTIFIER "${target}" arg_NAME)
  endif()
  get_filename_component(spec "${arg_SPEC}" ABSOLUTE)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/ltlfc/${target}")
  set(header "${folder}/${arg_NAME}.h")
  set(source "${folder}/${arg_NAME}.c")
  foreach(keyword STYLE FIELD_PREFIX FAILURES CAPACITY)
    if(DEFINED arg_${keyword})
      string(TOLOWER "--${keyword}" option)
      string(REPLACE "_" "-" option "${option}")
      list(APPEND arg_OPTIONS "${option}" "${arg_${keyword}}")
    endif()
  endforeach()

  if(arg_HEADER_ONLY)
    list(APPEND arg_OPTIONS --header-only)
    set(outputs "${header}")
    add_library(${target} INTERFACE "${header}")
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  else()
    set(outputs "${header}" "${source}")
    add_library(${target} STATIC ${outputs})
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
    if(CMAKE_C_COMPILER_LOADED)
      target_compile_features(${target} PUBLIC c_std_99)
    else()
      # The monitor is valid C++ too, so a project need not enable C for it.
      set_source_files_properties("${source}" PROPERTIES LANGUAGE CXX)
    endif()
  endif()

  # Firmware may have no libm, so only a spec that calls its functions asks for it. A spec that the
  # build itself writes cannot be read yet: link that one yourself.
  if(EXISTS "${spec}" AND NOT MSVC)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${spec}")
    file(STRINGS "${spec}" calls REGEX "^([^#]*[^#A-Za-z0-9_])?(sin|cos|sqrt|exp)[ \t]*\\(")
    if(calls)
      target_link_libraries(${target} INTERFACE m)
    endif()
  endif()

  set_target_properties(${target} PROPERTIES PUBLIC_HEADER "${header}")
  set(installed include)
  if(DEFINED CMAKE_INSTALL_INCLUDEDIR)
    set(installed "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
  target_include_directories(${target} INTERFACE "$<INSTALL_INTERFACE:${installed}>")

  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${LTLFC_EXECUTABLE}" emit "${spec}" --target monitor --name "${arg_NAME}"
            -o "${folder}" ${arg_OPTIONS}
    DEPENDS "${spec}" "${LTLFC_EXECUTABLE}"
    COMMENT "Generating the monitor ${arg_NAME}"
    VERBATIM)
endfunction()
