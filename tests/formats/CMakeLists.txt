mocapd_test(formats
  SOURCES bva_test.cpp bvh_errors_test.cpp bvh_test.cpp encoding_test.cpp euler_test.cpp files_test.cpp
          resequence_test.cpp survey_test.cpp writers_test.cpp
  PRIVATE mocapd_stage)
