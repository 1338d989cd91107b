# Sets `result` to what links the archive. The headers refer to it only weakly, for which not every
# linker takes a member from an archive.
function(nvtxide_archive_link_line archive result)
  set(${result} -Wl,--undefined=nvtxideResolve "${archive}" -lpthread -ldl PARENT_SCOPE)
endfunction()
