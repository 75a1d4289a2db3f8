mocapd_pytest(csharp .)
set_tests_properties(csharp PROPERTIES LABELS clients)

mocapd_pytest(csharp_dotnet --dotnet .)
set_tests_properties(csharp_dotnet PROPERTIES LABELS engines)
