"""What runs beside the game: the camera, the button and its light, the coach, the network, the doctor."""
