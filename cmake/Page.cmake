# Bundles client/web's page, and embeds it as the library mocapd_page_files. That is empty if the page is left out.

set(page_source "${PROJECT_SOURCE_DIR}/client/web")
set(page "${PROJECT_BINARY_DIR}/page")
if(NOT MOCAPD_WITH_PAGE)
  mocapd_embed(page_files "${page}/none")
  return()
endif()

# The packages are installed beside a copy, so that the build writes nothing into the source tree.
set(workshop "${PROJECT_BINARY_DIR}/page-build")
file(GLOB_RECURSE page_inputs CONFIGURE_DEPENDS "${page_source}/page/*" "${page_source}/package/*")
add_custom_command(
  OUTPUT "${workshop}/node_modules/.package-lock.json"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${workshop}"
  COMMAND "${CMAKE_COMMAND}" -E copy "${page_source}/package.json" "${page_source}/package-lock.json" "${workshop}"
  COMMAND "${MOCAPD_NPM}" ci --omit=dev --prefix "${workshop}" --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS "${page_source}/package-lock.json"
  COMMENT "Installing the page's packages" VERBATIM)
add_custom_command(
  OUTPUT "${page}/index.html"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${page}" "${workshop}/page" "${workshop}/package"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${page_source}/page" "${workshop}/page"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${page_source}/package" "${workshop}/package"
  COMMAND "${CMAKE_COMMAND}" -E copy "${page_source}/build.mjs" "${page_source}/tsconfig.json" "${workshop}"
  COMMAND "${CMAKE_COMMAND}" -E chdir "${workshop}" "${MOCAPD_NODE}" build.mjs "${page}"
  DEPENDS ${page_inputs} "${page_source}/build.mjs" "${workshop}/node_modules/.package-lock.json"
  COMMENT "Bundling the page" VERBATIM)
mocapd_embed(page_files "${page}/*" GZIP DEPENDS "${page}/index.html")
