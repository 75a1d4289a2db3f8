#pragma once

// A broker's refusals reach the library on a thread of its own. These log them, and tell the connection's receipts.

#include <memory>

#include <nats/nats.h>

#include "outputs/nats/nats_receipts.hpp"

namespace mocapd {

/// For natsOptions_SetErrorHandler.
void on_nats_error(natsConnection* connection, natsSubscription* subscription, natsStatus status, void* closure);

void watch_refusals(const natsConnection* connection, std::shared_ptr<NatsReceipts> receipts);
void stop_watching_refusals(const natsConnection* connection);

}  // namespace mocapd
