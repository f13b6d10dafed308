"""The small project that the tests of the fronts ask about."""

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": "def rate():\n    return 0.2\n",
    "shop/till.py": (
        "from shop.tax import rate\n"
        "\n"
        "class Till:\n"
        "    def total(self, net):\n"
        "        return net * rate()\n"
        "\n"
        "def checkout():\n"
        "    till = Till()\n"
        "    return till.total(5)\n"
    ),
}

RATE = ("shop/tax.py", 0, 4)
USES_OF_RATE = [("shop/till.py", 0, 21), ("shop/till.py", 4, 21)]
