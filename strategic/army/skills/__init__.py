"""Behaviours that several missions share, such as fighting, marching and boarding."""
