// As state_probe.cpp, through the C interface.

#include <inttypes.h>
#include <mocapd/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_state(MocapdSubscriber* subscriber) {
  char fault[256];
  char notice[256];
  const int32_t status = mocapd_status(subscriber, fault, sizeof fault);
  const uint64_t notices = mocapd_notice(subscriber, notice, sizeof notice);
  printf("%d\t%" PRIu64 "\t%s\t%s\t", status == MOCAPD_STATUS_SUBSCRIBED, notices, notice, fault);
  for (const MocapdFrame* frame = mocapd_poll(subscriber); frame; frame = mocapd_poll(subscriber)) {
    printf("%" PRIu64 " ", frame->tick);
    mocapd_frame_free(frame);
  }
  printf("\n");
  fflush(stdout);
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const MocapdOptions options = {.size = sizeof options,
                                 .address = argv[1],
                                 .transport = strcmp(argv[2], "udp") == 0 ? MOCAPD_TRANSPORT_UDP : MOCAPD_TRANSPORT_TCP,
                                 .format = MOCAPD_FORMAT_LOCAL,
                                 .axes = MOCAPD_AXES_BLENDER,
                                 .timeout_ms = 1000 * (uint32_t)atoi(argv[3])};
  MocapdSubscriber* subscriber = mocapd_subscriber_create(&options, NULL, 0);
  if (!subscriber) return 1;
  while (getchar() != EOF) print_state(subscriber);
  mocapd_subscriber_free(subscriber);
  return 0;
}
