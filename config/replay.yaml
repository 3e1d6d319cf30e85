# A bag, published again.
/**/player:
  ros__parameters:
    executable: player
