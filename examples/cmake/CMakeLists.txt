# cmake -B build && cmake --build build && build/audit
# If ltlfc is not installed, add -DLtlfc_DIR=/path/to/ltlfc/cmake to the first command.
cmake_minimum_required(VERSION 3.19)
project(audit LANGUAGES CXX)

find_package(Ltlfc REQUIRED)
ltlfc_add_monitor(session SPEC session.ltlf)

add_executable(audit audit.cpp)
target_compile_features(audit PRIVATE cxx_std_17)
target_link_libraries(audit PRIVATE session)
