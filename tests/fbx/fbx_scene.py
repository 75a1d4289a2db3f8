"""Writes small FBX 7.4 text files, laid out as Autodesk's programs write them."""
import base64
from collections import Counter

import numpy as np

TICKS = 46186158000  # In a second.
LINEAR, CUBIC, STEPPED = 0x104, 0x108, 0x2  # Flags of keys.
ROOT = 0

OWN = {"T": "Lcl Translation", "R": "Lcl Rotation", "S": "Lcl Scaling"}
TYPES = {"LocalStart": "KTime", "LocalStop": "KTime", "DiffuseColor": "Color", "RotationActive": "bool",
         "TimeMode": "enum", "InheritType": "enum", "RotationOrder": "enum", "Cue": "KTime",
         "Tint": "ColorAndAlpha"} | {name: name for name in OWN.values()}


def array(name, values):
    flat = np.ravel(values).tolist()
    return f"{name}: *{len(flat)} {{\n a: {','.join(map(str, flat))}\n}}\n"


def block(head, *lines):
    return head + " {\n" + "".join(line.rstrip("\n") + "\n" for line in lines) + "}\n"


def properties(**values):
    """`T`, `R` and `S` stand for a node's own translation, rotation and scale."""
    def line(name, value):
        kind = TYPES.get(name, "Vector3D" if np.ndim(value) else "int" if isinstance(value, int) else "double")
        return f'P: "{name}", "{kind}", "", "{"A" * name.startswith("Lcl")}",' + ",".join(map(str, np.ravel(value)))
    return block("Properties70: ", *(line(OWN.get(name, name), value) for name, value in values.items()))


def shifted(offset):
    """A matrix, with its translation last, as FBX stores it."""
    return [*np.eye(4)[:3].ravel(), *offset, 1]


class Scene:
    """Each method that adds an object returns its id."""

    def __init__(self, version=7400, **settings):
        self.version = version
        self.settings = {"UnitScaleFactor": 1.0, "TimeMode": 6} | settings  # Centimetres, and 30 frames a second.
        self.objects, self.connections, self.ids = [], [], {}

    def add(self, record, name, kind, *lines, parent=None, slot=None):
        number = 1000 + len(self.objects)
        self.objects.append((record, block(f'{record}: {number}, "{name}", "{kind}"', *lines)))
        if parent is not None:
            self.connect(number, parent, slot)
        return number

    def connect(self, child, parent, slot=None):
        self.connections.append(f'C: "OP",{child},{parent}, "{slot}"' if slot else f'C: "OO",{child},{parent}')

    def id_of(self, thing):
        return self.ids.get(thing, thing)

    def node(self, name, parent=ROOT, kind="LimbNode", **values):
        values = {"RotationActive": 1, "InheritType": 1, "DefaultAttributeIndex": 0} | values
        self.ids[name] = self.add("Model", f"Model::{name}", kind, "Version: 232", properties(**values),
                                  parent=self.id_of(parent))
        if kind == "LimbNode":
            self.add("NodeAttribute", "NodeAttribute::", kind, 'TypeFlags: "Skeleton"', parent=self.ids[name])
        return self.ids[name]

    def mesh(self, name, points, faces, parent=ROOT, layers={}, materials=(0,), **values):
        """`layers` has `Normals`, `UV` or `Colors` for each point. `materials` has one for all faces, or for each."""
        def layer(element, mapping, reference, content):
            return block(f"LayerElement{element}: 0", "Version: 101", 'Name: ""',
                         f'MappingInformationType: "{mapping}"', f'ReferenceInformationType: "{reference}"', content)

        parts = [layer(kind.rstrip("s"), "ByVertice", "Direct", array(kind, rows)) for kind, rows in layers.items()]
        parts.append(layer("Material", "ByPolygon" if len(materials) > 1 else "AllSame", "IndexToDirect",
                           array("Materials", materials)))
        listed = [block("LayerElement: ", f'Type: "{part.split(":")[0]}"', "TypedIndex: 0") for part in parts]
        corners = [corner for face in faces for corner in (*face[:-1], ~face[-1])]
        return self.add("Geometry", "Geometry::", "Mesh", array("Vertices", points),
                        array("PolygonVertexIndex", corners), "GeometryVersion: 124", *parts,
                        block("Layer: 0", "Version: 100", *listed), parent=self.node(name, parent, "Mesh", **values))

    def skin(self, geometry, bones):
        """For each bone, its place in the mesh's space when it was bound, and its weights by point."""
        skin = self.add("Deformer", "Deformer::", "Skin", "Version: 101", parent=geometry)
        for bone, (place, weights) in bones.items():
            cluster = self.add("Deformer", "SubDeformer::", "Cluster", "Version: 100", array("Indexes", list(weights)),
                               array("Weights", list(weights.values())), array("Transform", shifted(-np.array(place))),
                               array("TransformLink", shifted(place)), parent=skin)
            self.connect(self.id_of(bone), cluster)

    def material(self, mesh, colour=(0.8, 0.8, 0.8), **values):
        return self.add("Material", "Material::paint", "", "Version: 102", 'ShadingModel: "lambert"',
                        properties(DiffuseColor=colour, **values), parent=self.ids[mesh])

    def texture(self, material, path, content=None, **values):
        names = f'FileName: "C:/art/{path}"', f'RelativeFilename: "{path}"'
        texture = self.add("Texture", "Texture::map", "", 'Type: "TextureVideoClip"', properties(**values), *names,
                           parent=material, slot="DiffuseColor")
        embedded = [f'Content: ,\n "{base64.b64encode(content).decode()}"'] if content else []
        self.add("Video", "Video::map", "Clip", 'Type: "Clip"', *names, *embedded, parent=texture)

    def blend_shape(self, geometry, name="shapes"):
        return self.add("Deformer", f"Deformer::{name}", "BlendShape", "Version: 100", parent=geometry)

    def morph(self, blend_shape, name, *shapes, percent=0, has_normals=True):
        """Each shape has shifts by point. The last is the full one."""
        self.ids[name] = self.add("Deformer", f"SubDeformer::{name}", "BlendShapeChannel", "Version: 100",
                                  f"DeformPercent: {percent}",
                                  array("FullWeights", np.linspace(0, 100, len(shapes) + 1)[1:]), parent=blend_shape)
        for shifts in shapes:
            self.add("Geometry", "Geometry::sculpt", "Shape", "Version: 100", array("Indexes", list(shifts)),
                     array("Vertices", list(shifts.values())),
                     *[array("Normals", np.zeros((len(shifts), 3)))] * has_normals, parent=self.ids[name])

    def take(self, name="Take 001", start=0, stop=1):
        """The keys that follow go into it. It has no span if `stop` is None."""
        span = {} if stop is None else {"LocalStart": round(start * TICKS), "LocalStop": round(stop * TICKS)}
        self._stack = self.add("AnimationStack", f"AnimStack::{name}", "", properties(**span))
        return self.layer()

    def layer(self):
        self._layer = self.add("AnimationLayer", "AnimLayer::layer", "", parent=self._stack)
        return self

    def keys(self, target, part, times, values, flags=LINEAR, axes="XYZ"):
        """`part` is T, R or S, or DeformPercent for a morph."""
        slots = [f"d|{axis}" for axis in axes] if part in OWN else [f"d|{part}"]
        columns = dict(zip(slots, np.reshape(values, (len(times), len(slots))).T.astype(float), strict=True))
        node = self.add("AnimationCurveNode", f"AnimCurveNode::{part}", "",
                        block("Properties70: ", *(f'P: "{slot}", "Number", "", "A",0' for slot in slots)),
                        parent=self._layer)
        self.connect(node, self.id_of(target), OWN.get(part, part))
        for slot, column in columns.items():
            self.add("AnimationCurve", "AnimCurve::", "", "Default: 0", "KeyVer: 4008",
                     array("KeyTime", [round(time * TICKS) for time in times]), array("KeyValueFloat", column),
                     array("KeyAttrFlags", [flags]), array("KeyAttrDataFloat", [0, 0, 218434821, 0]),
                     array("KeyAttrRefCount", [len(times)]), parent=node, slot=slot)
        return self

    def text(self):
        counts = Counter(record for record, _ in self.objects)
        types = [block(f'ObjectType: "{record}"', f"Count: {count}") for record, count in counts.items()]
        return ("; FBX 7.4.0 project file\n; A comment may hold { or \"\n"
                + block("FBXHeaderExtension: ", "FBXHeaderVersion: 1003", f"FBXVersion: {self.version}")
                + block("GlobalSettings: ", "Version: 1000", properties(**self.settings))
                + block("Definitions: ", "Version: 100", *types)
                + block("Objects: ", *(text for _, text in self.objects))
                + block("Connections: ", *self.connections))


def arm(parent=ROOT, scene=None, **upper):
    """Three joints, from (0, 100, 0) along X, 30 and 20 apart. `upper` has more properties of the first."""
    scene = scene or Scene()
    scene.node("Upper", parent, **{"T": (0, 100, 0)} | upper)
    scene.node("Fore", "Upper", T=(30, 0, 0))
    scene.node("Hand", "Fore", T=(20, 0, 0))
    return scene


def raising(scene, flags=LINEAR):
    """In one second the arm goes from level to straight up."""
    return scene.take().keys("Upper", "R", [0, 1], [(0, 0, 0), (0, 0, 90)], flags)
