# The headers refer to the library only weakly, so the linker has to be told that it is wanted. Each
# function sets `result` to a list for target_link_libraries.

function(nvtxide_archive_link_line file result)
  if(WIN32)
    set(${result} -Wl,--undefined=nvtxideArchive,--exclude-libs=libnvtxide.a "${file}" ntdll userenv ws2_32 PARENT_SCOPE)
  else()
    set(${result} -Wl,--undefined=nvtxideResolve "${file}" -lpthread -ldl PARENT_SCOPE)
  endif()
endfunction()

# One item, since CMake may reorder and merge several. --undefined would not do: GNU ld drops the
# library under --as-needed all the same, and then misses the symbol.
function(nvtxide_shared_link_line file result)
  if(file MATCHES ",")
    set(${result} -ldl PARENT_SCOPE)
  else()
    set(${result} "-Wl,--push-state,--no-as-needed,\"${file}\",--pop-state" -ldl PARENT_SCOPE)
  endif()
endfunction()
