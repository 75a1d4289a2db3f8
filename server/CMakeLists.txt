# One target for each layer, so that the linker keeps them from depending on those above.

mocapd_library(mocapd_support
  SOURCES support/atomic_file.cpp support/log.cpp support/parallel.cpp support/secret.cpp support/text.cpp
          support/text_file.cpp
  PUBLIC fmt::fmt
  PRIVATE spdlog::spdlog deps::sodium deps::utfcpp Threads::Threads)
target_include_directories(mocapd_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(mocapd_support PUBLIC MOCAPD_VERSION="${PROJECT_VERSION}")

mocapd_library(mocapd_motion
  SOURCES motion/body_measures.cpp motion/capture.cpp motion/channels.cpp motion/clip.cpp motion/clip_space.cpp
          motion/contacts.cpp motion/euler.cpp motion/grounding.cpp motion/hierarchy_recovery.cpp
          motion/humanoid_map.cpp motion/humanoid_transfer.cpp motion/joint_name.cpp motion/kernels.cpp motion/leg.cpp
          motion/mirror.cpp motion/pose.cpp motion/retarget.cpp motion/segment_shape.cpp motion/skeleton.cpp
          motion/t_pose.cpp motion/take.cpp motion/tracks.cpp motion/units.cpp
  PUBLIC mocapd_support glm::glm
  PRIVATE hwy::hwy)
target_compile_definitions(mocapd_motion PUBLIC $<$<CONFIG:Release>:GLM_FORCE_INLINE>)  # GCC leaves hot operators as calls.
set_source_files_properties(motion/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # It includes itself.

mocapd_library(mocapd_formats
  SOURCES formats/bva_reader.cpp formats/bva_writer.cpp formats/bvh_hierarchy.cpp formats/bvh_reader.cpp
          formats/bvh_rows.cpp formats/bvh_writer.cpp formats/channel_rows.cpp formats/clip_file.cpp
          formats/csv_writer.cpp formats/frame_table.cpp formats/obj_writer.cpp formats/performance.cpp
          formats/resequence_reader.cpp formats/scanner.cpp formats/text_output.cpp formats/writers.cpp
  PUBLIC mocapd_motion)

mocapd_library(mocapd_timeline
  SOURCES timeline/cut.cpp timeline/foot_plan.cpp timeline/foot_planner.cpp timeline/foot_track.cpp timeline/joins.cpp
          timeline/junction.cpp timeline/offset_curve.cpp timeline/placement.cpp timeline/playback.cpp
          timeline/seam.cpp timeline/seam_timing.cpp timeline/split_offset.cpp timeline/stance.cpp timeline/tether.cpp
          timeline/timeline.cpp timeline/timeline_compiler.cpp
  PUBLIC mocapd_motion)

mocapd_library(mocapd_stage
  SOURCES stage/character.cpp stage/clip_settings.cpp stage/json_document.cpp stage/json_field.cpp stage/library.cpp
          stage/playlist_json.cpp stage/resequence.cpp stage/stage.cpp stage/stage_file.cpp stage/survey.cpp
  PUBLIC mocapd_formats mocapd_timeline nlohmann_json::nlohmann_json)

mocapd_library(mocapd_stream
  SOURCES stream/audience.cpp stream/broadcaster.cpp stream/clock.cpp stream/datagrams.cpp
          stream/description_encoder.cpp stream/listener.cpp stream/requests.cpp stream/stream_server.cpp
          stream/tcp_outlet.cpp stream/tcp_subscriber.cpp stream/tick_loop.cpp stream/tick_stats.cpp
          stream/udp_batch.cpp stream/udp_port.cpp stream/view.cpp stream/wire.cpp
  PUBLIC mocapd_stage mocapd_wire deps::asio)

mocapd_library(mocapd_control
  SOURCES control/control_server.cpp control/line_reader.cpp control/methods.cpp control/rpc.cpp control/token.cpp
  PUBLIC mocapd_stream)

mocapd_program(mocapd
  SOURCES cli/check.cpp cli/clip_report.cpp cli/convert.cpp cli/info.cpp cli/main.cpp cli/output.cpp cli/play.cpp
          cli/render.cpp cli/serve.cpp cli/suggest.cpp
  PRIVATE mocapd_control CLI11::CLI11)
