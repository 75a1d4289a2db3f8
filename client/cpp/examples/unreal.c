// Prints one pose in Unreal's axes and centimetres, a joint a line: unreal_c HOST:PORT CHARACTER

#include <mocapd/client.h>
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
static void wait_for_next_tick(void) { Sleep(16); }
#else
#include <poll.h>
static void wait_for_next_tick(void) { poll(NULL, 0, 16); }
#endif

// Stands for the engine's tick. Returns whether there was a pose to show.
static bool tick(const MocapdSubscriber* subscriber, const char* character) {
  int64_t time;
  if (!mocapd_playout_time(subscriber, &time)) return false;
  const MocapdFrame* pose = mocapd_pose_at(subscriber, character, time);
  if (!pose) return false;

  MocapdJoint joint;
  for (size_t index = 0; mocapd_joint(pose, index, &joint); ++index) {
    const double* p = joint.world_position;  // FVector(p[0], p[1], p[2])
    const float* q = joint.world_rotation;   // FQuat(q[0], q[1], q[2], q[3])
    printf("%s %g %g %g %g %g %g %g\n", joint.name, p[0], p[1], p[2], q[0], q[1], q[2], q[3]);
  }
  mocapd_frame_free(pose);
  return true;
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("usage: unreal_c HOST:PORT CHARACTER\n", stderr);
    return 1;
  }
  const char* address = argv[1];
  const char* character = argv[2];

  MocapdOptions options = {sizeof options};
  options.address = address;
  options.format = MOCAPD_FORMAT_WORLD;
  options.axes = MOCAPD_AXES_UNREAL;
  options.metres_per_unit = 0.01;
  options.characters = &character;
  options.character_count = 1;
  char error[256] = "";
  MocapdSubscriber* subscriber = mocapd_subscriber_create(&options, error, sizeof error);

  // An engine would show an error and carry on, since the subscriber keeps trying.
  while (subscriber && !error[0] && !tick(subscriber, character)) {
    wait_for_next_tick();
    mocapd_status(subscriber, error, sizeof error);
  }
  mocapd_subscriber_free(subscriber);
  if (error[0]) fprintf(stderr, "%s\n", error);
  return error[0] ? 1 : 0;
}
