"""A plain pygame game with a Tiled map, a camera and collisions. The lines marked `# +` add the guards.

Run `python examples/integration.py`. The arrow keys move, and Space whistles.
"""

from pathlib import Path
from xml.etree import ElementTree

import pygame

import btstealth  # +

MAP = Path(__file__).with_name("yard.tmx")
START, SPEED = (80, 80), 110

pygame.display.init()
screen = pygame.display.set_mode((800, 560))
clock = pygame.time.Clock()
walls = [
    pygame.Rect([int(wall.attrib[key]) for key in ("x", "y", "width", "height")])
    for wall in ElementTree.parse(MAP).iterfind("objectgroup[@name='Walls']/object")
]
player = pygame.Vector2(START)

world = btstealth.load(MAP)  # +
level = world.level  # +
thief = world.add_intruder("thief", level.from_pixels(START), walk_speed=SPEED / 32)  # +
world.on("said", lambda event: pygame.display.set_caption(f"{event.guard}: {event.text}"))  # +

running = True
while running:
    dt = min(clock.tick(60) / 1000, 0.1)
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:  # +
            world.noise(thief.position, radius=10)  # +

    keys = pygame.key.get_pressed()
    way = pygame.Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
    way *= SPEED * dt / max(way.length(), 1)
    for step in (way.x, 0), (0, way.y):
        moved = player + step
        if pygame.Rect(moved.x - 10, moved.y - 10, 20, 20).collidelist(walls) < 0:
            player = moved

    thief.position = level.from_pixels(player)  # +
    world.update(dt)  # +
    if thief.caught:  # +
        player = pygame.Vector2(START)  # +
        thief.release()  # +

    camera = player - screen.get_rect().center
    screen.fill((24, 28, 36))
    for guard in world.guards.values():  # +
        cone = [level.to_pixels(corner) - camera for corner in guard.cone(world.blend)]  # +
        pygame.draw.polygon(screen, (74, 68, 44), cone)  # +
        pygame.draw.circle(screen, "tomato", level.to_pixels(guard.drawn_at(world.blend)) - camera, 10)  # +
    for wall in walls:
        pygame.draw.rect(screen, "slategray", wall.move(-camera))
    pygame.draw.circle(screen, "turquoise", player - camera, 10)
    pygame.display.flip()

pygame.quit()
