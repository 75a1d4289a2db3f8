// A program as a user built it, with the released header: released_program ADDRESS SIZE LAST_BYTE.
// It gives the library options of SIZE bytes, or if that is 0 of the header's own size, and prints the first frame.
// Bytes beyond the header's fields are zero, but for the last.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The copy stands for what users have, so it never changes.
#include "released/mocapd/client.h"

/// Zeroed memory, after which any read ends the program.
static unsigned char* allocate_before_guard_page(size_t size) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  unsigned char* pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0) abort();
  return pages + page - size;
}

static void print_frame(const MocapdFrame* frame) {
  printf("{\"name\": \"%s\", \"run_id\": \"%" PRIu64 "\", \"view\": %" PRIu32 ", \"tick\": %" PRIu64
         ", \"time_ns\": \"%" PRId64 "\", \"playhead\": %f, \"item\": %" PRIu64 ", \"value_count\": %zu, \"joints\": [",
         frame->character, frame->run_id, frame->view, frame->tick, frame->time, frame->playhead, frame->item,
         frame->value_count);
  MocapdJoint* joint = (MocapdJoint*)allocate_before_guard_page(sizeof *joint);
  for (size_t index = 0; mocapd_joint(frame, index, joint); ++index) {
    const double* p = joint->world_position;
    const float* q = joint->world_rotation;
    printf("%s{\"name\": \"%s\", \"parent\": %" PRId32 ", \"position\": [%f, %f, %f], \"rotation\": [%f, %f, %f, %f]}",
           index > 0 ? ", " : "", joint->name, joint->parent, p[0], p[1], p[2], q[0], q[1], q[2], q[3]);
  }
  printf("]}\n");
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const char* const character = "ada";
  const size_t size = atoi(argv[2]) > 0 ? (size_t)atoi(argv[2]) : sizeof(MocapdOptions);
  const MocapdOptions options = {.size = size,
                                 .address = argv[1],
                                 .format = MOCAPD_FORMAT_LOCAL,
                                 .axes = MOCAPD_AXES_BLENDER,
                                 .timeout_ms = 60000,
                                 .characters = &character,
                                 .character_count = 1,
                                 .token = "sesame",
                                 .rate_divisor = 3};
  unsigned char* bytes = allocate_before_guard_page(size);
  memcpy(bytes, &options, size < sizeof options ? size : sizeof options);
  if (size > sizeof options) bytes[size - 1] = (unsigned char)atoi(argv[3]);

  char error[256] = "";
  MocapdSubscriber* subscriber = mocapd_subscriber_create((const MocapdOptions*)bytes, error, sizeof error);
  if (!subscriber) {
    fprintf(stderr, "%s\n", error);
    return 1;
  }
  const MocapdFrame* frame = NULL;
  while (!(frame = mocapd_poll(subscriber))) usleep(1000);
  print_frame(frame);
  mocapd_frame_free(frame);
  mocapd_subscriber_free(subscriber);
  return 0;
}
