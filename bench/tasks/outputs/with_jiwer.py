"""Both error rates of each side, with no intervals."""

import jiwer
from sides import print_sides

print_sides(lambda said, heard: {"wer": jiwer.wer(said, heard), "cer": jiwer.cer(said, heard)})
