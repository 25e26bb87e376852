# libuat_runtime, static and shared.

write_refusals(refusals.cc ${computing} ${loading} library.cc)
add_interface_part(uat_runtime_calls OBJECT ${computing} library.cc
                   ${CMAKE_CURRENT_BINARY_DIR}/refusals.cc)
target_include_directories(uat_runtime_calls PRIVATE .)
target_link_libraries(uat_runtime_calls PRIVATE uat_smaller_copy)
set_target_properties(uat_runtime_calls PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set(runtime_calls $<TARGET_OBJECTS:uat_loading_calls> $<TARGET_OBJECTS:uat_runtime_calls>)

add_interface_part(uat_runtime_static STATIC ${runtime_calls} ${UAT_RUNTIME_OBJECTS})
add_library(uat::runtime_static ALIAS uat_runtime_static)
set_target_properties(uat_runtime_static PROPERTIES EXPORT_NAME runtime_static LINKER_LANGUAGE CXX)
if(NOT MSVC) # where the DLL's import library has this name
  set_target_properties(uat_runtime_static PROPERTIES OUTPUT_NAME uat_runtime)
endif()
# A project in C or Fortran would not link the C++ run-time of itself.
set(cxx_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES cxx_libraries)
target_link_libraries(uat_runtime_static INTERFACE ${cxx_libraries})

# From an archive, the linker takes only the files that are used.
add_shared_library(uat_runtime ${runtime_calls})
add_library(uat::runtime ALIAS uat_runtime)
set_target_properties(uat_runtime PROPERTIES EXPORT_NAME runtime LINKER_LANGUAGE CXX)
target_link_libraries(uat_runtime PRIVATE uat_runtime_static)

install(TARGETS uat_runtime_static EXPORT uat-targets)
