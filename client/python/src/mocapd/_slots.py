"""Written by scripts/write_slots.py from schemas/stream.fbs. Do not edit."""


class Body:
    NONE = 0
    SUBSCRIBE = 1
    UNSUBSCRIBE = 2
    DESCRIBE = 3
    PING = 4
    CHALLENGE = 5
    WELCOME = 6
    DESCRIPTION = 7
    FRAME = 8
    FRAGMENT = 9
    PONG = 10
    ERROR = 11
    FAREWELL = 12
    SET_VICINITY = 13


class OptionsSlot:
    FORMAT = 0
    AXES = 1
    METRES_PER_UNIT = 2
    RATE_DIVISOR = 3
    JOINTS = 4
    PACKED_ROTATIONS = 5


class SubscribeSlot:
    CHARACTERS = 0
    OPTIONS = 1
    COOKIE = 2
    PADDING = 3
    TOKEN = 4
    ALLOW_ABSENT = 5
    VICINITY = 6


class SetVicinitySlot:
    VICINITY = 0
    COOKIE = 1


class UnsubscribeSlot:
    COOKIE = 0


class DescribeSlot:
    VIEW = 0
    COOKIE = 1


class PingSlot:
    CLIENT_TIME_NS = 0
    COOKIE = 1


class ChallengeSlot:
    COOKIE = 0


class WelcomeSlot:
    SERVER_VERSION = 0
    TICK_RATE = 1
    OPTIONS = 2
    LAPSE_MS = 3
    EPOCH_UNIX_NS = 4
    KNOWS_VICINITY = 5


class JointSlot:
    NAME = 0
    PARENT = 1
    OFFSET = 2
    END_SITE = 3
    CHANNELS = 4
    BONE = 5
    BOX = 6


class DescriptionSlot:
    VIEW = 0
    CHARACTER = 1
    NAME = 2
    REVISION = 3
    OPTIONS = 4
    TICK_RATE = 5
    METRES_PER_UNIT = 6
    AXES = 7
    SCALE_MEANING = 8
    SCALE_LABEL = 9
    JOINTS = 10
    REST_POSE = 11
    T_POSE = 12
    EPOCH_UNIX_NS = 13
    MODEL = 14
    CURVES = 15
    HUMANOID = 16


class FrameSlot:
    VIEW = 0
    CHARACTER = 1
    REVISION = 2
    TICK = 3
    TIME_NS = 4
    PLAYHEAD = 5
    PASS_INDEX = 6
    ITEM = 7
    STATE = 8
    CONTACTS = 9
    JUMP = 10
    JUMP_COUNT = 11
    ORIGIN = 12
    VALUES = 13
    ROTATIONS = 14
    CURVES = 15
    SHOW_TIME = 16


class FragmentSlot:
    MESSAGE_ID = 0
    INDEX = 1
    COUNT = 2
    BYTES = 3


class PongSlot:
    CLIENT_TIME_NS = 0
    RECEIVED_NS = 1
    SENT_NS = 2


class ErrorSlot:
    CODE = 0
    MESSAGE = 1


class FarewellSlot:
    CHARACTERS = 0


class MessageSlot:
    BODY_TYPE = 0
    BODY = 1
    RUN_ID = 2
