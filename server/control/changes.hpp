#pragma once

// Runs the calls that change a stage: alone, in a transaction, or in a cue.

#include "control/method.hpp"

namespace mocapd {

/// Whether a call is only for characters that this server does not have, since others share its stage.
bool is_for_another_shard(const Field& parameters, const Shard& shard);

/// Throws InputError if a call for one character names none, as it may on a stage that has only one and is not shared.
void check_name_on_shard(const Method& method, const Field& parameters, const Shard& shard);

/// Makes a call of a method that is not a query, with parameters that have been checked.
OrderedJson make_change(StageDraft& draft, const Method& method, const Field& parameters, const SavedPlaylists& saved);

/// The method `transaction.apply`.
OrderedJson apply_transaction(StageDraft& draft, const Field& parameters, const SavedPlaylists& saved);

/// See CueRunner.
void run_cue(Draft& draft, const CueSettings& cue);

/// Whether a call only works the transport, which a full disk must not stop an operator from doing.
bool is_transport(const Field& call);

}  // namespace mocapd
