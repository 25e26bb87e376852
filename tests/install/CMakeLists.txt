# What a user gets: the library's symbols and dependencies, and the tarball.
# packages.sh checks the other packages, which each take a build of their own.

if(UAT_SANITIZED OR NOT UAT_RUNTIME)
  return()
endif()

add_test(NAME library_exports
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh
    $<TARGET_FILE:uat> ${PROJECT_SOURCE_DIR}/include/uat/uat.h)

add_test(NAME runtime_exports
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh
    $<TARGET_FILE:uat_runtime> ${PROJECT_SOURCE_DIR}/include/uat/uat.h)
add_test(NAME runtime_dependencies
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/dependencies.sh $<TARGET_FILE:uat_runtime>)
add_test(NAME dependencies_found
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/layouts.sh ${PROJECT_SOURCE_DIR})

if(NOT UAT_SYSTEM_BLAS)
  add_test(NAME library_dependencies
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/dependencies.sh $<TARGET_FILE:uat>)
  add_test(NAME unfit_openblas_refused
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/unfit_openblas.sh ${PROJECT_SOURCE_DIR})
endif()

add_test(NAME installed_package
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tarball.sh
    ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
set_tests_properties(installed_package PROPERTIES
  ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
