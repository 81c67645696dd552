using System;
using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Effects;
using OpenRA.Graphics;
using OpenRA.Mods.Common.Effects;
using OpenRA.Mods.Common.Scripting;
using OpenRA.Mods.Common.Traits;
using OpenRA.Mods.Common.Traits.Render;
using OpenRA.Traits;

namespace Stavka.Host
{
	/// <summary>The work that changes nothing in a game which nobody sees. A trait that is not named here is ticked as ever.</summary>
	public sealed class Unseen
	{
		/// <summary>Their ticks move only pictures. Health's slides the health bar.</summary>
		static readonly HashSet<string> ForTheEye = new()
		{
			"CapturableProgressBlink", "Contrail", "ControlGroups", "Health", "LeavesTrails", "ProductionBar", "RenderDetectionCircle",
			"Selection", "WithBuildingRepairDecoration", "WithDecoration", "WithMuzzleOverlay", "WithParachute",
			"WithProductionDoorOverlay", "WithWallSpriteBody",
		};

		/// <summary>Nothing waits for their animations.</summary>
		static readonly HashSet<string> OnlyPictures = new()
		{
			"WithBuildingBib", "WithIdleOverlay", "WithParachute", "WithProductionDoorOverlay", "WithSpriteTurret",
		};

		/// <summary>These hold up the game until an animation of the actor's body ends.</summary>
		static readonly HashSet<string> WaitOnTheBody = new() { "AttackPopupTurreted", "WithDockingAnimation", "WithMakeAnimation" };

		static readonly bool OnMono = Type.GetType("Mono.Runtime") != null;

		readonly bool scripted;

		public Unseen(World world)
		{
			scripted = world.WorldActor.TraitsImplementing<LuaScript>().Any();
			foreach (var player in world.Players)
				Internals.Unsubscribe<PlayerRadarTerrain>(player.Shroud, nameof(Shroud.OnShroudChanged));
		}

		public static bool IsPicture(IEffect effect) => effect is SpriteEffect or RallyPointIndicator or FloatingText;

		/// <summary>What must still be ticked, in order, of an actor's ticking traits.</summary>
		public ITick[] Needed(Actor actor, IEnumerable<ITick> traits)
		{
			if (!scripted)
				Internals.StopIdleTicks<ScriptTriggers>(actor);

			return traits.Select(trait => trait switch
			{
				_ when ForTheEye.Contains(trait.GetType().Name) => null,
				ModularBot { IsEnabled: false } => null,
				RevealsShroud sight when Settled(actor, sight) => null,
				RenderSprites sprites => Timers.Of(actor, sprites),
				Shroud shroud when OnMono && actor.Owner.FrozenActorLayer != null => new ShroudSweep(shroud),
				_ => trait,
			}).Where(trait => trait != null).ToArray();
		}

		/// <summary>Its tick looks for a change of range, which nothing can now bring about.</summary>
		static bool Settled(Actor actor, RevealsShroud sight) =>
			sight.Info.RequiresCondition == null && !actor.TraitsImplementing<IRevealsShroudModifier>().Any()
				&& Internals.RangeInForce(sight) == sight.Range;

		/// <summary>The animations that the game may time something by. Even a soldier's fidgets draw on the shared random numbers.</summary>
		sealed class Timers : ITick
		{
			Animation[] animations;

			public static ITick Of(Actor actor, RenderSprites sprites)
			{
				var traits = actor.TraitsImplementing<object>().ToList();
				var bodyTimes = traits.Exists(trait => WaitOnTheBody.Contains(trait.GetType().Name));
				var pictures = traits.Where(trait => trait is WithSpriteBody ? !bodyTimes : OnlyPictures.Contains(trait.GetType().Name));
				var timing = Internals.Animations(sprites).Except(pictures.SelectMany(Internals.AnimationsHeldBy)).ToArray();
				return timing.Length == 0 ? null : new Timers { animations = timing };
			}

			void ITick.Tick(Actor self)
			{
				foreach (var animation in animations)
					animation.Tick();
			}
		}

		/// <summary>Mono looks for the shroud's touched cells one by one. This finds them eight at a time, for the shroud to update.</summary>
		sealed class ShroudSweep : ITick
		{
			readonly Shroud shroud;
			readonly bool[] touched;
			readonly long[] words;
			readonly Action<int, Actor> update;

			public ShroudSweep(Shroud shroud)
			{
				this.shroud = shroud;
				(touched, update) = Internals.ShroudCells(shroud);
				words = new long[(touched.Length + 7) / 8];
			}

			void ITick.Tick(Actor self)
			{
				if (Internals.TakeTouches(shroud))
					Sweep(self, touched, words);

				((ITick)shroud).Tick(self);
			}

			void Sweep(Actor self, bool[] cells, long[] eights)
			{
				Buffer.BlockCopy(cells, 0, eights, 0, cells.Length);
				for (var word = 0; word < eights.Length; word++)
					if (eights[word] != 0)
						for (var cell = 8 * word; cell < 8 * word + 8 && cell < cells.Length; cell++)
							if (cells[cell])
							{
								cells[cell] = false;
								update(cell, self);
							}
			}
		}
	}
}
