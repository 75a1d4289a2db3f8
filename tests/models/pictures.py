"""Just enough BMP, PNG and WebP for textures. A picture is an array of row, column and RGB, from the top left."""
import ctypes.util
import struct
import zlib

import numpy as np

SWATCH = (np.arange(4 * 4 * 3).reshape(4, 4, 3) * 5).astype("u1")  # No two pixels are alike.


def bmp(picture):
    """For widths that are a multiple of 4."""
    pixels = picture[::-1, :, ::-1].tobytes()
    return struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + len(pixels), 54, 40, *picture.shape[1::-1], 1, 24) + pixels


def png(picture):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBB3x", *picture.shape[1::-1], 8, 2))
            + chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in picture))) + chunk(b"IEND", b""))


def webp(picture):
    """Lossless, from the library that the server is built with."""
    library, output = ctypes.CDLL(ctypes.util.find_library("webp")), ctypes.c_void_p()
    height, width, _ = picture.shape
    size = library.WebPEncodeLosslessRGB(picture.tobytes(), width, height, 3 * width, ctypes.byref(output))
    data = ctypes.string_at(output, size)
    library.WebPFree(output)
    return data


def read_png(data):
    width, height, depth, colour = struct.unpack_from(">IIBB", data, 16)
    assert data.startswith(b"\x89PNG") and depth == 8
    compressed, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        compressed += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    rows = np.frombuffer(zlib.decompress(compressed), "u1").reshape(height, -1)
    picture = np.zeros((height + 1, width + 1, {2: 3, 6: 4}[colour]), int)  # With a border above and to the left.
    picture[1:, 1:] = rows[:, 1:].reshape(height, width, -1)
    for y, x in np.ndindex(height, width):
        left, above, corner = near = picture[[y + 1, y, y], [x, x + 1, x]]
        paeth = np.choose(abs(left + above - corner - near).argmin(axis=0), near)
        picture[y + 1, x + 1] = (picture[y + 1, x + 1] + [0, left, above, (left + above) // 2, paeth][rows[y, 0]]) % 256
    return picture[1:, 1:, :3]
