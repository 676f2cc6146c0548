import math
from fractions import Fraction
