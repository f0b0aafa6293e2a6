"""The ledger's names in Russian: nominative, genitive and accusative, as far as the answers need them."""

WAREHOUSES = {
    "Riverside": ("Приречный",),
    "Hilltop": ("Нагорный",),
}
ITEMS = {
    "Oak desk": ("Дубовая парта", "дубовой парты", "дубовую парту"),
    "Desk lamp": ("Настольная лампа", "настольной лампы", "настольную лампу"),
    "Pine shelf": ("Сосновая полка", "сосновой полки", "сосновую полку"),
}
COMPANIES = {
    "Imaginary Timber Works": ("Воображаемая фабрика", "Воображаемой фабрики"),
    "Fictional Workshop": ("Вымышленная мастерская", "Вымышленной мастерской"),
    "Make-Believe Library": ("Выдуманная библиотека", "Выдуманной библиотеки"),
    "Fairy-Tale School": ("Сказочная школа", "Сказочной школы"),
}
RUSSIAN: dict[str, tuple[str, ...]] = {**WAREHOUSES, **ITEMS, **COMPANIES}
