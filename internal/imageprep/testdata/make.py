"""Writes the fixtures that Go cannot encode. Needs Pillow, and cjpeg from libjpeg-turbo.

Each card is 101 x 67, in quarters of red, green, blue and white. Each texture is
a gradient with noise, which uses every frequency of a JPEG block.
"""

import io
import random
import struct
import subprocess
import zlib

from PIL import Image, ImageOps

SIZE = W, H = 101, 67
QUARTERS = [(200, 30, 30), (30, 200, 30), (30, 30, 200), (255, 255, 255)]


def draw(colour_at):
    image = Image.new("RGB", SIZE)
    image.putdata([colour_at(x, y) for y in range(H) for x in range(W)])
    return image


def encoded(image, kind, **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def write(name, data):
    with open(name, "wb") as file:
        file.write(data)


def cjpeg(name, image, flags):
    subprocess.run(["cjpeg", "-outfile", name, *flags.split()], input=encoded(image, "PPM"), check=True)


def interlaced_png(image):
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    rows = b"".join(
        b"\0" + b"".join(bytes(image.getpixel((x, y))) for x in range(left, W, across))
        for left, top, across, down in passes
        for y in range(top, H, down)
    )
    chunks = [b"IHDR" + struct.pack(">II5B", W, H, 8, 6, 0, 0, 1), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def ycck_jpeg(image):
    # Pillow inverts the four channels that it is given, and labels them CMYK.
    ycc = ImageOps.invert(image).convert("YCbCr").split()
    inks = Image.merge("CMYK", [*map(ImageOps.invert, ycc), Image.new("L", SIZE)])
    data = bytearray(encoded(inks, "JPEG"))
    data[data.index(b"Adobe") + 11] = 2
    return data


card = draw(lambda x, y: QUARTERS[(x > W // 2) + 2 * (y > H // 2)])
cjpeg("card-progressive.jpg", card, "-progressive")
cjpeg("card-rgb.jpg", card, "-rgb")
cjpeg("card-411.jpg", card, "-sample 4x1")
cjpeg("card-uneven.jpg", card, "-sample 2x2,1x1,2x1")
cjpeg("arithmetic.jpg", card, "-arithmetic")
card.convert("CMYK").save("card-cmyk.jpg")
write("card-ycck.jpg", ycck_jpeg(card))
write("card-interlaced.png", interlaced_png(card.convert("RGBA")))
card.save("card-lossy.webp")
card.save("card-lossless.webp", lossless=True)
for extension in "png", "gif", "webp":
    card.save(f"card-animated.{extension}", save_all=True, append_images=[card.rotate(180)])

# A black bar on transparent black. The animation stores its first frame cropped, with an offset.
bar = Image.new("RGBA", SIZE)
bar.paste((0, 0, 0, 255), (40, 20, 60, 50))
bar.save("bar-lossy.webp")
bar.save("bar-animated.webp", lossless=True, save_all=True, append_images=[bar.rotate(90)])

random.seed(1)
texture = draw(lambda x, y: tuple(base + random.randrange(50 if y < 48 else 1) for base in (2 * x, 3 * y, 200 - x - y)))
for name, flags in {
    "420": "",
    "422-restart": "-sample 2x1 -restart 5B -optimize",
    "444-fine": "-sample 1x1 -quality 98",
    "gray": "-grayscale -sample 2x2",
    "progressive": "-progressive -quality 92",
    "progressive-restart": "-progressive -sample 1x1 -restart 1",
    "wide-tables": "-quality 8",
}.items():
    cjpeg(f"../jpegfile/testdata/{name}.jpg", texture, flags)
