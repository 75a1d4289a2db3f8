from offline_checks import HumanoidChecks, InterpolationChecks, RecordingChecks


class TestOffline(RecordingChecks, InterpolationChecks, HumanoidChecks):
    pass
