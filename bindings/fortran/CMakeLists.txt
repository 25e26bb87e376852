# The Fortran module, where there is a compiler for it: uat::fortran links libuat, and
# uat::fortran_runtime links the run-time.

option(UAT_FORTRAN "Build the Fortran module if a Fortran compiler is found" ON)
if(NOT UAT_FORTRAN)
  return()
endif()
include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER)
  return()
endif()
enable_language(Fortran)

set(installed_modules ${CMAKE_INSTALL_INCLUDEDIR}/uat/fortran)

# Static, because a module serves one compiler only and so has no ABI to keep. Each library has a
# copy of its own, so that CMake always puts it before that library when linking.
function(add_fortran_target name library)
  add_library(uat_${name} STATIC approximate.f90 categories.f90 declarations.f90 errors.f90 fit.f90
                                 network.f90 options.f90 status.f90 text.f90 uat.f90)
  add_library(uat::${name} ALIAS uat_${name})
  target_link_libraries(uat_${name} PUBLIC ${library})
  # With -fcheck=all, gfortran would take two threads in an elemental procedure for recursion.
  target_compile_options(uat_${name}
                         PRIVATE $<$<Fortran_COMPILER_ID:GNU>:-std=f2008 -frecursive -Wall>)
  string(REPLACE fortran modules folder ${name})
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  set_target_properties(uat_${name} PROPERTIES EXPORT_NAME ${name} Fortran_MODULE_DIRECTORY
                                                                   ${modules})
  target_include_directories(uat_${name} PUBLIC $<BUILD_INTERFACE:${modules}>
                                                $<INSTALL_INTERFACE:${installed_modules}>)
  install(TARGETS uat_${name} EXPORT uat-targets)
  install(DIRECTORY ${modules}/ DESTINATION ${installed_modules})
endfunction()
if(TARGET uat::runtime)
  add_fortran_target(fortran_runtime uat::runtime)
endif()
if(TARGET uat::uat)
  add_fortran_target(fortran uat::uat)
endif()

# The MPI module is installed as source, to be compiled with the user's own MPI.
install(FILES mpi/uat_mpi.f90 DESTINATION ${installed_modules})
