"""What a screen looks like, as plain shapes. Kivy and the phones' page both draw these and nothing else."""
