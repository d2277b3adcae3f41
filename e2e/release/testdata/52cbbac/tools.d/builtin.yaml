kind: include
from: builtin
