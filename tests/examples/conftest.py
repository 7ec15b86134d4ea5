import os
import sys
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"
sys.path.append(str(Path(__file__).parents[2] / "examples"))
