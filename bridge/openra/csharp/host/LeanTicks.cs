using System;
using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Effects;
using OpenRA.Traits;

namespace Stavka.Host
{
	/// <summary>
	/// Ticks the traits in the engine's order, less those that <see cref="Unseen"/> spares. It is the first entry in the
	/// engine's list, and takes each actor off that list once the engine has ticked it.
	/// </summary>
	public sealed class LeanTicks : ITick
	{
		readonly World world;
		readonly Unseen unseen;
		readonly List<Actor> listedActors;
		readonly List<ITick> listedTraits;
		readonly List<IEffect> effects;
		readonly List<(Actor Actor, ITick[] Traits)> taken = new();
		uint newestTicked;

		public LeanTicks(World world)
		{
			this.world = world;
			unseen = new Unseen(world);
			effects = (List<IEffect>)world.Effects;
			(listedActors, listedTraits) = Internals.TickList(world);
			listedActors.Insert(0, world.WorldActor);
			listedTraits.Insert(0, this);
		}

		/// <summary>Must come between two ticks, while the engine is not going through its lists.</summary>
		public void Tidy()
		{
			var end = 1;
			while (end < listedActors.Count && listedActors[end].ActorID <= newestTicked)
			{
				var (actor, start) = (listedActors[end], end);
				while (end < listedActors.Count && listedActors[end] == actor)
					end++;

				var needed = unseen.Needed(actor, listedTraits.GetRange(start, end - start));
				if (needed.Length > 0)
					taken.Add((actor, needed));
			}

			listedActors.RemoveRange(1, end - 1);
			listedTraits.RemoveRange(1, end - 1);
			newestTicked = Math.Max(newestTicked, listedActors.Last().ActorID);

			for (var i = effects.Count - 1; i >= 0; i--)
				if (Unseen.IsPicture(effects[i]))
				{
					world.ScreenMap.Remove(effects[i]);
					world.Remove(effects[i]);
				}
		}

		void ITick.Tick(Actor self)
		{
			var anyGone = false;
			foreach (var (actor, traits) in taken)
				if (actor.Disposed)
					anyGone = true;
				else
					foreach (var trait in traits)
						trait.Tick(actor);

			if (anyGone)
				taken.RemoveAll(entry => entry.Actor.Disposed);
		}
	}
}
