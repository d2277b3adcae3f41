# yaml-language-server: $schema=../../../tools.d/tool.schema.json
# Brings in the built-in tools and profiles. A file in this folder replaces the
# one with its kind and name.
kind: include
from: builtin
# These would go round the guard in set_variant_price.yaml.
except: [reprice, update_variant, schedule_sale]
