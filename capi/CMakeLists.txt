include(declarations.cmake)

# The run-time library has these files and library.cc. It shares the objects of the second list.
set(computing apply.cc derivatives.cc error_bars.cc locate.cc solve.cc)
set(loading boundary.cc categories.cc inspect.cc load.cc status.cc)

function(add_interface_part name type)
  add_library(${name} ${type} ${ARGN})
  target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:uat_flags>)
  target_include_directories(
    ${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_definitions(
    ${name} PRIVATE UAT_COMPILER_TEXT="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
endfunction()

# A shared library that exports what uat.h marks with UAT_API, and nothing else.
function(add_shared_library name)
  add_interface_part(${name} SHARED ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(WIN32)
    target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
    set_target_properties(${name} PROPERTIES PREFIX "")
    if(MINGW)
      # It then needs none of the compiler's DLLs.
      target_link_options(${name} PRIVATE -static LINKER:--gc-sections)
    endif()
  elseif(APPLE)
    target_link_options(${name} PRIVATE LINKER:-dead_strip
                        LINKER:-exported_symbols_list,${CMAKE_CURRENT_BINARY_DIR}/exports.txt)
  else()
    # Binding every symbol at load keeps the dynamic linker's lock out of a thread's first call.
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(${name} PRIVATE LINKER:--version-script=${exports},--exclude-libs,ALL
                        LINKER:--gc-sections,--as-needed,-z,now,-z,noexecstack)
    set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
  endif()
endfunction()

write_export_lists()
add_interface_part(uat_loading_calls OBJECT ${loading})
target_link_libraries(uat_loading_calls PRIVATE uat_for_size)

if(NOT UAT_RUNTIME_ONLY)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
  list(REMOVE_ITEM sources ${loading})
  add_shared_library(uat ${sources} $<TARGET_OBJECTS:uat_loading_calls>)
  add_library(uat::uat ALIAS uat)
  target_link_libraries(uat PRIVATE uat_core)
  target_precompile_headers(uat PRIVATE ${UAT_STANDARD_HEADERS})
  if(UAT_BLAS_DLL AND PROJECT_IS_TOP_LEVEL)
    file(COPY ${UAT_BLAS_DLL} DESTINATION ${PROJECT_BINARY_DIR})
  endif()
endif()

# A wheel holds the library alone, and cannot hold links.
if(SKBUILD)
  install(TARGETS uat LIBRARY DESTINATION uat RUNTIME DESTINATION uat)
  install(FILES ${UAT_BLAS_DLL} DESTINATION uat)
  return()
endif()

if(UAT_RUNTIME)
  include(runtime.cmake)
endif()

# ---- Installing ----

install(FILES ${UAT_BLAS_DLL} TYPE BIN)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/uat TYPE INCLUDE)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/uat)
install(EXPORT uat-targets NAMESPACE uat:: DESTINATION ${package_dir})
configure_package_config_file(uat-config.cmake.in uat-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(uat-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/uat-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/uat-config-version.cmake DESTINATION ${package_dir})

# Paths are relative to the file, so that an installed tree can move.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH UAT_PC_TO_PREFIX ${pc_dir} ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH UAT_PC_TO_INCLUDE ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM cxx_libraries PREPEND -l OUTPUT_VARIABLE UAT_PC_PRIVATE)
list(JOIN UAT_PC_PRIVATE " " UAT_PC_PRIVATE)
foreach(library uat uat_runtime)
  if(TARGET ${library})
    set_target_properties(${library} PROPERTIES SOVERSION 1)
    install(TARGETS ${library} EXPORT uat-targets)
    configure_file(uat.pc.in ${library}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${library}.pc
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endforeach()
