import pytest


@pytest.fixture
def tmx(tmp_path):
    def write(body, size=(4, 3), extra=""):
        path = tmp_path / "Niveau é.TMX"
        head = f'<map width="{size[0]}" height="{size[1]}" tilewidth="16" tileheight="16" {extra}>'
        path.write_bytes(f'\ufeff<?xml version="1.0" encoding="UTF-8"?>\r\n{head}{body}</map>'.encode())
        return path

    return write
