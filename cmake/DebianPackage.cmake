# The target `package`: all that is installed, under /usr, with what only a Debian package should have.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mocapd authors" CACHE STRING "The package's maintainer, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "real-time motion streaming server")
set(CPACK_PACKAGE_DESCRIPTION [[
mocapd plays cuts of motion captures on characters, and streams every frame to
game engines and puppeteering tools. This package holds the server, mocapctl,
and the client library for C++ and C.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT CACHE STRING "The package's file; by default its name, version and architecture")
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "assimp-testmodels, libnats-dev, libssl-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${packaging}/debian/*")
set(CPACK_PRE_BUILD_SCRIPTS "${packaging}/debianize.cmake")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
