# One target for each layer, so that the linker keeps them from depending on those above.

include(Embed)
include(Page)
set(stage_schema "${PROJECT_SOURCE_DIR}/schemas/stage.schema.json")
mocapd_embed(schema_files "${stage_schema}" DEPENDS "${stage_schema}")

mocapd_library(mocapd_support
  SOURCES support/atomic_file.cpp support/confined_path.cpp support/log.cpp support/parallel.cpp support/secret.cpp
          support/text.cpp support/text_file.cpp support/wall_time.cpp support/worker_pool.cpp
  PUBLIC fmt::fmt
  PRIVATE spdlog::spdlog deps::sodium deps::utfcpp Threads::Threads)
target_include_directories(mocapd_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(mocapd_support PUBLIC MOCAPD_VERSION="${PROJECT_VERSION}")

mocapd_library(mocapd_motion
  SOURCES motion/attachments.cpp motion/body_measures.cpp motion/body_shapes.cpp motion/bone_naming.cpp
          motion/bone_recovery.cpp motion/capture.cpp motion/channels.cpp motion/clip.cpp motion/clip_space.cpp
          motion/contacts.cpp motion/euler.cpp motion/floor_clearance.cpp motion/grounding.cpp motion/hand_pose.cpp
          motion/hierarchy_recovery.cpp motion/humanoid.cpp motion/humanoid_map.cpp motion/humanoid_mapping.cpp
          motion/humanoid_transfer.cpp motion/japanese_names.cpp motion/joint_name.cpp motion/joint_roles.cpp
          motion/kernels.cpp motion/landmarks.cpp motion/lead_in.cpp motion/limb.cpp motion/mannequin.cpp
          motion/mirror.cpp motion/model.cpp motion/pose.cpp motion/rehanging.cpp motion/retarget.cpp
          motion/segment_shape.cpp motion/skeleton.cpp motion/supports.cpp motion/surface_net.cpp motion/t_pose.cpp
          motion/take.cpp motion/tracks.cpp motion/twist_joints.cpp motion/units.cpp
  PUBLIC mocapd_support glm::glm
  PRIVATE hwy::hwy)
target_compile_definitions(mocapd_motion PUBLIC $<$<CONFIG:Release>:GLM_FORCE_INLINE>)  # GCC leaves hot operators as calls.
set_source_files_properties(motion/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # It includes itself.

mocapd_library(mocapd_formats
  SOURCES formats/bva_reader.cpp formats/bva_writer.cpp formats/bvh_hierarchy.cpp formats/bvh_reader.cpp
          formats/bvh_rows.cpp formats/bvh_writer.cpp formats/channel_rows.cpp formats/clip_file.cpp
          formats/csv_writer.cpp formats/frame_table.cpp formats/gtf.cpp formats/gtf_clip.cpp formats/model_files.cpp
          formats/obj_writer.cpp formats/performance.cpp formats/resequence_reader.cpp formats/scanner.cpp
          formats/text_output.cpp formats/writers.cpp
  PUBLIC mocapd_motion)
if(MOCAPD_WITH_GLTF)
  target_sources(mocapd_formats PRIVATE formats/gltf_document.cpp formats/gltf_meshes.cpp formats/gltf_reader.cpp
                                        formats/gltf_rig.cpp formats/gltf_writer.cpp)
  target_link_libraries(mocapd_formats PRIVATE deps::tinygltf deps::stb)
  target_compile_definitions(mocapd_formats PRIVATE MOCAPD_WITH_GLTF)
endif()

mocapd_library(mocapd_timeline
  SOURCES timeline/cut.cpp timeline/floor_guard.cpp timeline/foot_plan.cpp timeline/foot_planner.cpp
          timeline/foot_track.cpp timeline/heading.cpp timeline/joins.cpp timeline/junction.cpp timeline/limb_plan.cpp
          timeline/offset_curve.cpp timeline/placement.cpp timeline/playback.cpp timeline/run.cpp timeline/seam.cpp
          timeline/seam_poses.cpp timeline/seam_timing.cpp timeline/split_offset.cpp timeline/spot_transfer.cpp
          timeline/stance.cpp timeline/tether.cpp timeline/timeline.cpp timeline/timeline_compiler.cpp
          timeline/transition.cpp
  PUBLIC mocapd_motion)

mocapd_library(mocapd_stage
  SOURCES stage/character.cpp stage/character_json.cpp stage/clip_listing.cpp stage/clip_report.cpp
          stage/clip_settings.cpp stage/compiler.cpp stage/draft.cpp stage/json_document.cpp stage/json_field.cpp
          stage/library.cpp stage/output_config.cpp stage/playlist_edit.cpp stage/playlist_json.cpp
          stage/rendering.cpp stage/resequence.cpp stage/saved_playlists.cpp stage/saved_state.cpp stage/stage.cpp
          stage/stage_file.cpp stage/stage_merge.cpp stage/state_folder.cpp stage/survey.cpp stage/view_options.cpp
  PUBLIC mocapd_formats mocapd_timeline nlohmann_json::nlohmann_json)

mocapd_library(mocapd_stream
  SOURCES stream/audience.cpp stream/broadcaster.cpp stream/clock.cpp stream/datagrams.cpp
          stream/description_encoder.cpp stream/frame_view.cpp stream/lineup.cpp stream/listener.cpp
          stream/projection.cpp stream/requests.cpp stream/role.cpp stream/stream_server.cpp stream/tcp_outlet.cpp
          stream/tcp_subscriber.cpp stream/tick_loop.cpp stream/tick_stats.cpp stream/udp_batch.cpp
          stream/udp_outlet.cpp stream/udp_port.cpp stream/udp_sockets.cpp stream/wire.cpp
  PUBLIC mocapd_stage mocapd_wire deps::asio)

mocapd_library(mocapd_outputs
  SOURCES outputs/datagram_socket.cpp outputs/osc_bundles.cpp outputs/outputs.cpp outputs/vmc_view.cpp
  PUBLIC mocapd_stream
  PRIVATE deps::liblo)
if(MOCAPD_WITH_NATS)
  target_sources(mocapd_outputs PRIVATE outputs/nats_link.cpp outputs/nats_output.cpp)
  target_link_libraries(mocapd_outputs PRIVATE deps::nats)
  target_compile_definitions(mocapd_outputs PRIVATE MOCAPD_WITH_NATS)
endif()

mocapd_library(mocapd_show
  SOURCES show/archivist.cpp show/director.cpp show/events.cpp show/librarian.cpp show/plan.cpp show/prompter.cpp
          show/recorder.cpp show/reports.cpp show/show.cpp show/spool.cpp
  PUBLIC mocapd_stream)

mocapd_library(mocapd_control
  SOURCES control/character_methods.cpp control/clip_methods.cpp control/control_server.cpp control/conversation.cpp
          control/line_reader.cpp control/method.cpp control/openrpc.cpp control/osc_port.cpp
          control/playlist_methods.cpp control/record_methods.cpp control/rpc.cpp control/schedule_methods.cpp
          control/server_methods.cpp control/session.cpp control/token.cpp control/transport_methods.cpp
  PUBLIC mocapd_show
  PRIVATE mocapd_schema_files deps::liblo)

mocapd_library(mocapd_web
  SOURCES web/downloads.cpp web/gate.cpp web/http.cpp web/metrics.cpp web/page.cpp web/web_server.cpp
          web/websocket.cpp web/websocket_clients.cpp
  PUBLIC mocapd_control
  PRIVATE mocapd_page_files deps::http_parser deps::md deps::sodium deps::wslay)

mocapd_program(mocapd
  SOURCES cli/announcement.cpp cli/check.cpp cli/convert.cpp cli/info.cpp cli/main.cpp cli/output.cpp cli/play.cpp
          cli/render.cpp cli/serve.cpp cli/suggest.cpp
  PRIVATE mocapd_outputs mocapd_web CLI11::CLI11)
