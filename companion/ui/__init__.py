"""Everything that is seen and touched. Pages draw scenes, and Kivy and the phones' page show them."""
