extends RefCounted
## Turns the FlatBuffer of one message into its class. The result means nothing if the buffer then has an error.

const Buffer := preload("buffer.gd")
const Description := preload("../stream/description.gd")
const Frame := preload("../stream/frame.gd")
const Joint := preload("../stream/joint.gd")
const Messages := preload("messages.gd")
const Options := preload("../stream/options.gd")
const Slots := preload("slots.gd")
const Table := preload("table.gd")

const FLOATS_IN_TRANSFORM := 7


static func parse(buffer: Buffer) -> Messages.Message:
	buffer.require(Messages.has_identifier(buffer.bytes), "it lacks the identifier MCPD")
	var root := Table.new(buffer, buffer.follow(Messages.PREFIX_SIZE))
	var message := _body(root)
	message.run_id = root.i64(Slots.MessageSlot.RUN_ID)
	return message


static func _body(root: Table) -> Messages.Message:
	var read: Callable
	match root.u8(Slots.MessageSlot.BODY_TYPE):
		Slots.Body.FRAME: read = _frame
		Slots.Body.DESCRIPTION: read = _description
		Slots.Body.WELCOME: read = _welcome
		Slots.Body.PONG: read = _pong
		Slots.Body.ERROR: read = _error
		Slots.Body.FAREWELL: read = _farewell
		Slots.Body.CHALLENGE: read = _challenge
		Slots.Body.FRAGMENT: read = _fragment
		_: return Messages.Message.new()
	root.require("it", {Slots.MessageSlot.BODY: "body"})
	return read.call(root.table(Slots.MessageSlot.BODY))


static func _frame(table: Table) -> Frame:
	const Slot := Slots.FrameSlot
	table.require("a Frame", {Slot.VALUES: "values"})
	var frame := Frame.new()
	frame.view = table.u32(Slot.VIEW)
	frame.character = table.u32(Slot.CHARACTER)
	frame.revision = table.u32(Slot.REVISION)
	frame.tick = table.i64(Slot.TICK)
	frame.time_ns = table.i64(Slot.TIME_NS)
	frame.playhead = table.f64(Slot.PLAYHEAD)
	frame.pass_index = table.i64(Slot.PASS_INDEX)
	frame.item = table.i64(Slot.ITEM)
	frame.state = table.u8(Slot.STATE) as Frame.PlayState
	frame.contacts = table.u8(Slot.CONTACTS)
	frame.jump = table.u8(Slot.JUMP) != 0
	frame.jump_count = table.u32(Slot.JUMP_COUNT)
	frame.origin = table.doubles_in_place(Slot.ORIGIN, 2)
	frame.values = table.floats(Slot.VALUES)
	frame.rotations = table.elements(Slot.ROTATIONS, 2)
	frame.curves = table.floats(Slot.CURVES)
	frame.has_show_time = table.has(Slot.SHOW_TIME)
	frame.show_time = table.f64(Slot.SHOW_TIME)
	return frame


static func _description(table: Table) -> Description:
	const Slot := Slots.DescriptionSlot
	table.require("a Description", {
		Slot.NAME: "name", Slot.OPTIONS: "options", Slot.JOINTS: "joints", Slot.REST_POSE: "rest_pose",
	})
	var description := Description.new()
	description.view = table.u32(Slot.VIEW)
	description.character = table.u32(Slot.CHARACTER)
	description.name = table.string(Slot.NAME)
	description.revision = table.u32(Slot.REVISION)
	description.options = _options(table.table(Slot.OPTIONS))
	description.tick_rate = table.f64(Slot.TICK_RATE)
	description.metres_per_unit = table.f64(Slot.METRES_PER_UNIT, 1.0)
	description.axes = table.u8(Slot.AXES) as Options.Axes
	description.scale_meaning = table.u8(Slot.SCALE_MEANING) as Description.ScaleMeaning
	description.scale_label = table.string(Slot.SCALE_LABEL)
	description.joints.assign(table.tables(Slot.JOINTS).map(_joint))
	description.rest_pose = _transforms(table, Slot.REST_POSE)
	description.t_pose = _transforms(table, Slot.T_POSE)
	description.epoch_unix_ns = table.i64(Slot.EPOCH_UNIX_NS)
	description.model = table.string(Slot.MODEL)
	description.curves = table.strings(Slot.CURVES)
	description.humanoid = table.strings(Slot.HUMANOID)
	return description


static func _joint(table: Table) -> Joint:
	const Slot := Slots.JointSlot
	table.require("a Joint", {
		Slot.NAME: "name", Slot.OFFSET: "offset", Slot.CHANNELS: "channels", Slot.BONE: "bone", Slot.BOX: "box",
	})
	var joint := Joint.new()
	joint.name = table.string(Slot.NAME)
	joint.parent = table.i32(Slot.PARENT, -1)
	joint.offset = table.point(Slot.OFFSET)
	joint.has_end_site = table.has(Slot.END_SITE)
	joint.end_site = table.point(Slot.END_SITE)
	joint.channels = table.elements(Slot.CHANNELS, 1)
	joint.bone = table.point(Slot.BONE)
	joint.box.position = table.point(Slot.BOX, 0, 2)
	joint.box.end = table.point(Slot.BOX, 1, 2)
	return joint


static func _transforms(table: Table, slot: int) -> Array[Transform3D]:
	var pose: Array[Transform3D] = []
	var numbers := table.floats(slot, FLOATS_IN_TRANSFORM)
	for at in range(0, numbers.size(), FLOATS_IN_TRANSFORM):
		var rotation := Quaternion(numbers[at + 3], numbers[at + 4], numbers[at + 5], numbers[at + 6])
		if not table.buffer.require(absf(rotation.length() - 1.0) < 0.01, "a quaternion is not a rotation"):
			break
		pose.append(Transform3D(Basis(rotation.normalized()), Vector3(numbers[at], numbers[at + 1], numbers[at + 2])))
	return pose


static func _options(table: Table) -> Options:
	const Slot := Slots.OptionsSlot
	var options := Options.new()
	options.format = table.u8(Slot.FORMAT) as Options.Format
	options.axes = table.u8(Slot.AXES) as Options.Axes
	options.metres_per_unit = table.f64(Slot.METRES_PER_UNIT, 1.0)
	options.rate_divisor = table.u16(Slot.RATE_DIVISOR, 1)
	options.joints = table.strings(Slot.JOINTS)
	options.packed_rotations = table.u8(Slot.PACKED_ROTATIONS) != 0
	return options


static func _welcome(table: Table) -> Messages.Welcome:
	const Slot := Slots.WelcomeSlot
	var welcome := Messages.Welcome.new()
	welcome.server_version = table.string(Slot.SERVER_VERSION)
	welcome.tick_rate = table.f64(Slot.TICK_RATE)
	welcome.options = _options(table.table(Slot.OPTIONS))
	welcome.lapse_ms = table.u32(Slot.LAPSE_MS)
	welcome.epoch_unix_ns = table.i64(Slot.EPOCH_UNIX_NS)
	welcome.knows_vicinity = table.u8(Slot.KNOWS_VICINITY) != 0
	return welcome


static func _pong(table: Table) -> Messages.Pong:
	var pong := Messages.Pong.new()
	pong.client_time_ns = table.i64(Slots.PongSlot.CLIENT_TIME_NS)
	pong.received_ns = table.i64(Slots.PongSlot.RECEIVED_NS)
	pong.sent_ns = table.i64(Slots.PongSlot.SENT_NS)
	return pong


static func _error(table: Table) -> Messages.ServerError:
	table.require("an Error", {Slots.ErrorSlot.MESSAGE: "message"})
	var error := Messages.ServerError.new()
	error.code = table.u16(Slots.ErrorSlot.CODE)
	error.message = table.string(Slots.ErrorSlot.MESSAGE)
	return error


static func _farewell(table: Table) -> Messages.Farewell:
	table.require("a Farewell", {Slots.FarewellSlot.CHARACTERS: "characters"})
	var farewell := Messages.Farewell.new()
	var ids := table.elements(Slots.FarewellSlot.CHARACTERS, 4)
	for at in range(0, ids.size(), 4):
		farewell.characters.append(ids.decode_u32(at))
	return farewell


static func _challenge(table: Table) -> Messages.Challenge:
	var challenge := Messages.Challenge.new()
	challenge.cookie = table.i64(Slots.ChallengeSlot.COOKIE)
	return challenge


static func _fragment(table: Table) -> Messages.Fragment:
	const Slot := Slots.FragmentSlot
	table.require("a Fragment", {Slot.BYTES: "bytes"})
	var fragment := Messages.Fragment.new()
	fragment.message_id = table.i64(Slot.MESSAGE_ID)
	fragment.index = table.u16(Slot.INDEX)
	fragment.count = table.u16(Slot.COUNT)
	fragment.bytes = table.elements(Slot.BYTES, 1)
	table.buffer.require(fragment.index < fragment.count, "a fragment's index is not below its count")
	return fragment
