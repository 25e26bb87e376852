# Files that are written from the declarations of uat.h, so that they cannot fall behind it.

set(header ${PROJECT_SOURCE_DIR}/include/uat/uat.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} text)
string(REGEX MATCHALL "\nUAT_API [^;]*" declarations "${text}")
list(TRANSFORM declarations REPLACE "^\nUAT_API " "")

# For the linkers of Windows and macOS. A mark in the code would also export the functions from any
# program that links the static run-time.
function(write_export_lists)
  string(REGEX MATCHALL "uat_[a-z0-9_]+\\(" names "${declarations}")
  list(TRANSFORM names REPLACE "\\(" "")
  list(JOIN names "\n" lines)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${lines}\n")
  list(JOIN names "\n_" lines)
  file(CONFIGURE OUTPUT exports.txt CONTENT "_${lines}\n")
endfunction()

# Defines each function that none of the files named after `output` does, as one that fails with
# UAT_UNSUPPORTED. Every binding then links and loads with either library.
function(write_refusals output)
  set(definitions "")
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} lines REGEX "^[a-z].* uat_[a-z0-9_]+\\(")
    string(APPEND definitions "${lines}")
  endforeach()

  set(code "#include \"refuse.h\"\n\n// NOLINTBEGIN\n")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH " uat_[a-z0-9_]+\\(" name "${declaration}")
    string(FIND "${definitions}" "${name}" place)
    if(place GREATER_EQUAL 0)
      continue()
    endif()
    if(declaration MATCHES "^void ")
      set(body "") # it destroys what cannot have been made
    elseif(declaration MATCHES "uat_[a-z]+\\*\\* ([a-z_]+)")
      set(body "return uat::capi::Refuse(__func__, ${CMAKE_MATCH_1});")
    else()
      set(body "return uat::capi::Refuse(__func__);")
    endif()
    string(REGEX REPLACE "(\\(|,)" "\\1[[maybe_unused]] " declaration "${declaration}")
    string(APPEND code "${declaration} { ${body} }\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "${code}// NOLINTEND\n" @ONLY)
endfunction()
