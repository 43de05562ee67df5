# labs/compile_commands.json, for clangd. It reads a CUDA starter with the emulator's headers, so it needs no toolkit.
function(warplab_tell_editors folder starter flags)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  set(line clang++ -std=c++20 ${flags} -I. -I../../common)
  if(starter MATCHES "\\.cu$")
    list(APPEND line -xcuda --cuda-host-only -nocudainc -nocudalib --cuda-path=/nonexistent -isystem ../../grader/emulator/include
                     -include ../../grader/emulator/include/emu/for_editors.h)
  endif()
  list(JOIN line "\", \"" line)
  string(REGEX REPLACE "([\"\\])" "\\\\\\1" folder "${folder}")
  set_property(GLOBAL APPEND PROPERTY WARPLAB_EDITOR_ENTRIES
               "{\"directory\": \"${folder}\", \"file\": \"${starter}\", \"arguments\": [\"${line}\", \"-c\", \"${starter}\"]}")
endfunction()

function(warplab_write_editors_file)
  get_property(entries GLOBAL PROPERTY WARPLAB_EDITOR_ENTRIES)
  list(JOIN entries ",\n " entries)
  file(WRITE ${PROJECT_BINARY_DIR}/CMakeFiles/labs.json "[${entries}]\n")
  # The kit may lie where it cannot be written to.
  file(COPY_FILE ${PROJECT_BINARY_DIR}/CMakeFiles/labs.json ${PROJECT_SOURCE_DIR}/labs/compile_commands.json
       ONLY_IF_DIFFERENT RESULT ignored)
endfunction()
