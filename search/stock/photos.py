"""Uploaded photos. Each is drawn again as a plain JPEG, so nothing else in the file, nor its GPS position, is kept."""

import hashlib
import io
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from PIL import Image, ImageOps

from search.stock.limits import MEGABYTE

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
MAX_BYTES = 40 * MEGABYTE
MAX_PIXELS = 70_000_000
SIZE = (1600, 1600)


def redrawn(file: IO[bytes]) -> bytes:
    """Raises ValueError, saying why, for anything but a picture within the limits."""
    too_large = _("A photo may be up to %(size)d MB and %(pixels)d megapixels.") % {
        "size": MAX_BYTES // MEGABYTE,
        "pixels": MAX_PIXELS // 1_000_000,
    }
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise ValueError(too_large)
    try:
        with Image.open(file, formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise ValueError(too_large)
            image.thumbnail(SIZE)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise ValueError(too_large) from error
    except (OSError, SyntaxError) as error:
        raise ValueError(_("This is not a JPEG, PNG, WebP, AVIF or GIF picture.")) from error
    flat, jpeg = Image.new("RGB", upright.size, "white"), io.BytesIO()
    flat.paste(upright, mask=upright)
    flat.save(jpeg, "JPEG", quality=84)
    return jpeg.getvalue()


def store_photo(jpeg: bytes) -> str:
    """Its address on this site."""
    name = hashlib.sha256(jpeg).hexdigest()[:32]
    if not default_storage.exists(_path(name)):
        default_storage.save(_path(name), ContentFile(jpeg))
    return reverse("stock_photo", args=[name])


@require_safe
def serve_photo(request: HttpRequest, name: str) -> FileResponse:
    if not default_storage.exists(_path(name)):
        raise Http404
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return FileResponse(default_storage.open(_path(name)), content_type="image/jpeg", headers=headers)


def _path(name: str) -> str:
    return f"photos/{name}.jpg"
