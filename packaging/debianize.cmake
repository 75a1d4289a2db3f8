# CPack runs this on the staged files, to bring them into line with Debian's customs.

unset(ENV{DESTDIR})  # CPack leaves it set, and it would go in front of each path here.
set(root "${CPACK_TEMPORARY_DIRECTORY}")
set(share "${root}/usr/share")
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})

file(INSTALL "${share}/mocapd/stage.json" DESTINATION "${root}/etc/mocapd" MESSAGE_NEVER)
file(RENAME "${share}/doc/mocapd/LICENSE" "${share}/doc/mocapd/copyright")
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")

file(GLOB manuals "${share}/man/man1/*.1")
execute_process(COMMAND gzip -9 --no-name ${manuals} COMMAND_ERROR_IS_FATAL ANY)

# These are headers, so their code is in the programs, and no package that is depended on brings their terms.
foreach(package IN ITEMS libasio-dev libcli11-dev libflatbuffers-dev libglm-dev libutfcpp-dev nlohmann-json3-dev)
  if(EXISTS "/usr/share/doc/${package}/copyright")
    file(INSTALL "/usr/share/doc/${package}/copyright" DESTINATION "${share}/doc/mocapd/licences/${package}"
         MESSAGE_NEVER)
  endif()
endforeach()
