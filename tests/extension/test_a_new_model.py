import subprocess
import sys
from pathlib import Path


def test_a_new_model_needs_one_file_and_a_line_in_the_registry():
    """In a process of its own, since the flags are made from the registry on import."""
    checks = Path(__file__).with_name("with_a_line.py")
    words = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", checks]
    done = subprocess.run(
        words, cwd=checks.parent, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout
