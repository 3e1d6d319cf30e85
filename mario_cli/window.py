"""`mario play`: a window, and the keyboard."""

import os
from collections.abc import Iterable

from mario_sim.controls import Key
from mario_sim.drawing.picture import Marks, Painter
from mario_sim.errors import InputError
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.tally import Tally

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame

HELP = "arrows: move   Z or space: jump   X or shift: run and throw   R: restart   Esc: quit"

_BINDINGS = {
    Key.LEFT: (pygame.K_LEFT, pygame.K_a),
    Key.RIGHT: (pygame.K_RIGHT, pygame.K_d),
    Key.JUMP: (pygame.K_z, pygame.K_SPACE, pygame.K_UP, pygame.K_w),
    Key.SPEED: (pygame.K_x, pygame.K_LSHIFT, pygame.K_RSHIFT),
}
_WINDOW_HEIGHT = 720
_PAUSE_MS = 900


class Window:
    def __init__(self, specs: Iterable[EpisodeSpec]) -> None:
        pygame.display.init()
        if pygame.display.get_driver() == "offscreen":
            raise InputError("there is no display to open a window on: mario run teleop plays in the terminal")
        self._specs, self._clock = specs, pygame.time.Clock()
        self._held: set[int] = set()
        self.tally = Tally()

    def play(self) -> None:
        """Each level until it is won, or the window is closed."""
        try:
            for number, spec in enumerate(self._specs):
                painter = Painter(spec.level)
                scale = max(_WINDOW_HEIGHT // painter.size[1], 1)
                pygame.display.set_mode((painter.size[0] * scale, painter.size[1] * scale), pygame.RESIZABLE)
                while (ending := self._attempt(Episode(spec, number), painter)) != "won":
                    if ending == "quit":
                        return
        finally:
            pygame.quit()

    def _attempt(self, episode: Episode, painter: Painter) -> str:
        while episode.outcome == "playing":
            tapped = set()  # so that a press shorter than a frame still counts
            for event in pygame.event.get():
                if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                    return "quit"
                if event.type == pygame.KEYDOWN:
                    tapped.add(event.key)
                    self._held.add(event.key)
                elif event.type == pygame.KEYUP:
                    self._held.discard(event.key)
            if pygame.K_r in tapped:
                return "restart"
            episode.step(sum(key for key, codes in _BINDINGS.items() if (self._held | tapped).intersection(codes)))
            self._draw(episode, painter)
            self._clock.tick(FRAMES_PER_SECOND)
        self.tally.add(episode.result())
        pygame.time.wait(_PAUSE_MS)
        return episode.outcome

    def _draw(self, episode: Episode, painter: Painter) -> None:
        game, screen = episode.game, pygame.display.get_surface()
        picture = pygame.image.frombuffer(painter.rgb(game, Marks(episode.goal)).tobytes(), painter.size, "RGB")
        assert screen is not None
        place = picture.get_rect().fit(screen.get_rect())
        screen.fill("black")
        screen.blit(pygame.transform.scale(picture, place.size), place)
        pygame.display.set_caption(f"Infinite Mario: {episode.outcome}, {game.coins} coins, {game.kills} kills")
        pygame.display.flip()
