# What `cmake --install` lays down. All of it is relative to the prefix, so an installed tree can be moved.

if(NOT PROJECT_IS_TOP_LEVEL)
  return()  # A project that takes this one in installs only its own files.
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(packaging "${PROJECT_SOURCE_DIR}/packaging")
set(configured "${PROJECT_BINARY_DIR}/packaging")
set(data_dir "${CMAKE_INSTALL_DATADIR}/mocapd")

function(mocapd_install_program name)
  install(TARGETS ${name})
  install(FILES "${packaging}/man/${name}.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${packaging}/completion/mocapd.bash"
          DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME ${name})
endfunction()

function(mocapd_install_client)
  # The library's private dependencies are headers, which its users have no need of, but for these.
  set(system_libraries "")
  if(WIN32)
    set(system_libraries ws2_32 mswsock)
  endif()
  get_target_property(build_links mocapd_client INTERFACE_LINK_LIBRARIES)
  set(install_links Threads::Threads ${system_libraries})
  set(client_has_nats FALSE)
  if(build_links MATCHES "deps::nats")
    set(client_has_nats TRUE)
    list(APPEND system_libraries nats ssl crypto)
  endif()
  set_property(TARGET mocapd_client PROPERTY INTERFACE_LINK_LIBRARIES
               "$<BUILD_INTERFACE:${build_links}>" "$<INSTALL_INTERFACE:${install_links}>")
  set_property(TARGET mocapd_client PROPERTY EXPORT_NAME client)
  set_property(TARGET mocapd_c PROPERTY EXPORT_NAME c)
  install(TARGETS mocapd_client mocapd_c EXPORT mocapd INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY client/cpp/include/ TYPE INCLUDE)

  set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/mocapd")
  install(EXPORT mocapd NAMESPACE mocapd:: FILE mocapd-targets.cmake DESTINATION "${package_dir}")
  configure_file("${packaging}/mocapd-config.cmake.in" "${configured}/mocapd-config.cmake" @ONLY)
  write_basic_package_version_file("${configured}/mocapd-config-version.cmake" COMPATIBILITY SameMinorVersion)
  install(FILES "${configured}/mocapd-config.cmake" "${configured}/mocapd-config-version.cmake"
          DESTINATION "${package_dir}")

  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}"
             OUTPUT_VARIABLE lib_to_include)
  list(TRANSFORM system_libraries PREPEND " -l")
  list(JOIN system_libraries "" system_flags)
  foreach(name IN ITEMS mocapd-client mocapd-c)
    configure_file("${packaging}/${name}.pc.in" "${configured}/${name}.pc" @ONLY)
    install(FILES "${configured}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
  endforeach()
endfunction()

function(mocapd_install_server)
  mocapd_install_program(mocapd)
  if(MOCAPD_WITH_FBX)
    install(TARGETS mocapd-import)  # mocapd looks for it beside itself.
  endif()
  # systemd looks in lib, whatever the platform calls its libraries' folder.
  install(FILES "${packaging}/mocapd.service" DESTINATION lib/systemd/system)
  install(FILES "${packaging}/stage.json" DESTINATION "${data_dir}")
  install(FILES config/stage.json config/boxing.txt DESTINATION "${data_dir}/demo")
  if(MOCAPD_WITH_PAGE)
    foreach(package IN ITEMS @preact/signals @preact/signals-core flatbuffers preact three)
      install(FILES "${PROJECT_BINARY_DIR}/page-build/node_modules/${package}/LICENSE"
              DESTINATION "${CMAKE_INSTALL_DOCDIR}/licences/page/${package}")
    endforeach()
  endif()
endfunction()

mocapd_install_client()
mocapd_install_program(mocapctl)
if(MOCAPD_BUILD_SERVER)
  mocapd_install_server()
endif()

install(FILES "${packaging}/completion/_mocapd" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install(DIRECTORY schemas DESTINATION "${data_dir}" PATTERN CMakeLists.txt EXCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/mocapd-blender.zip" DESTINATION "${data_dir}" OPTIONAL)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(MOCAPD_BUILD_SERVER AND LINUX)
  include("${CMAKE_CURRENT_LIST_DIR}/DebianPackage.cmake")
endif()
