using System;
using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.GameRules;
using OpenRA.Mods.Common.Projectiles;
using OpenRA.Mods.Common.Traits;
using OpenRA.Mods.Common.Warheads;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>The rules in force, as figures for each type of actor. Distances are in cells and times in ticks.</summary>
	public static class Catalogue
	{
		const int LongestBlast = 128;

		static readonly Dictionary<string, string> Abilities = new()
		{
			["Harvester"] = "harvest", ["Refinery"] = "refine", ["Captures"] = "capture", ["Demolition"] = "demolish",
			["Infiltrates"] = "infiltrate", ["Minelayer"] = "lay_mines", ["RepairsUnits"] = "repair_units", ["Cloak"] = "cloak",
			["ProvidesRadar"] = "radar", ["AttackFrontal"] = "frontal", ["AttackTurreted"] = "turret", ["Crushable"] = "crushable",
			["Husk"] = "wreck", ["FallsToEarth"] = "wreck", ["LineBuild"] = "wall", ["Mine"] = "mine", ["Passenger"] = "passenger",
			["RepairableBuilding"] = "self_repair", ["GivesBuildableArea"] = "buildable_area", ["Chronoshiftable"] = "chronoshiftable",
			["GrantConditionOnPowerState"] = "needs_power", ["RejectsOrders"] = "uncontrollable", ["Disguise"] = "disguise",
		};

		public static IEnumerable<ActorInfo> Types(Ruleset rules) =>
			rules.Actors.Values.Where(a => a.Name[0] != '^' && a.HasTraitInfo<HealthInfo>() && a.HasTraitInfo<IOccupySpaceInfo>()
				&& (a.HasTraitInfo<ValuedInfo>() || a.HasTraitInfo<CapturableInfo>() || a.HasTraitInfo<IMoveInfo>() || a.HasTraitInfo<MineInfo>()))
			.OrderBy(a => a.Name, StringComparer.Ordinal);

		public static void Write(JsonWriter json, ActorInfo type, Ruleset rules)
		{
			var cost = type.TraitInfoOrDefault<ValuedInfo>()?.Cost ?? 0;
			var traits = Internals.TraitNames(type);
			json.Object().Put("name", type.Name).Put("title", Title(type)).Put("cost", cost).Put("hp", type.TraitInfo<HealthInfo>().HP)
				.Put("armor", type.TraitInfos<ArmorInfo>().FirstOrDefault()?.Type ?? "")
				.Put("sight", type.TraitInfos<RevealsShroudInfo>().Select(r => r.Range).DefaultIfEmpty().Max())
				.Put("abilities", Abilities.Where(a => traits.Contains(a.Key)).Select(a => a.Value).Distinct())
				.Put("targetTypes", TargetTypes(type))
				.Put("vital", type.TraitInfoOrDefault<MustBeDestroyedInfo>()?.RequiredForShortGame ?? false)
				.Put("power", type.TraitInfos<PowerInfo>().Sum(p => p.Amount))
				.Put("storage", type.TraitInfos<StoresPlayerResourcesInfo>().Sum(s => s.Capacity))
				.Put("income", type.TraitInfos<CashTricklerInfo>().Sum(c => (double)c.Amount / c.Interval))
				.Put("ammo", type.TraitInfos<AmmoPoolInfo>().Sum(a => a.Ammo))
				.Put("rearmAt", type.TraitInfos<RearmableInfo>().SelectMany(r => r.RearmActors))
				.Put("captures", type.TraitInfos<CapturesInfo>().SelectMany(c => c.CaptureTypes).Distinct())
				.Put("capturableAs", type.TraitInfos<CapturableInfo>().SelectMany(c => c.Types))
				.Put("transformsInto", type.TraitInfos<TransformsInfo>().FirstOrDefault()?.IntoActor ?? "")
				.Put("freeUnit", type.TraitInfos<FreeActorInfo>().FirstOrDefault()?.Actor.ToLowerInvariant() ?? "");

			if (type.TraitInfos<CargoInfo>().FirstOrDefault() is CargoInfo cargo)
				json.Put("seats", cargo.MaxWeight).Put("carries", cargo.Types);

			WriteMovement(json, type);
			WriteProduction(json, type, cost);
			WriteBuilding(json, type);
			WriteWeapons(json, type, rules);
			json.Each("powers", type.TraitInfos<SupportPowerInfo>(), p => WritePower(json, p, rules));
			json.EndObject();
		}

		/// <summary>The name in its tooltip. A map may give the words themselves in place of a translation's key.</summary>
		static string Title(ActorInfo type)
		{
			var key = type.TraitInfos<TooltipInfo>().OrderByDescending(t => t.EnabledByDefault).FirstOrDefault()?.Name;
			return string.IsNullOrEmpty(key) ? "" : FluentProvider.TryGetMessage(key, out var title) ? title : key;
		}

		/// <summary>What it counts as in its usual state: flying if it can, surfaced, and hurt enough to be healed.</summary>
		static IEnumerable<string> TargetTypes(ActorInfo type)
		{
			var conditions = new Dictionary<string, int> { ["damaged"] = 1, [type.TraitInfoOrDefault<AircraftInfo>()?.AirborneCondition ?? ""] = 1 };
			return type.TraitInfos<TargetableInfo>().Where(t => t.RequiresCondition?.Evaluate(conditions) ?? true).SelectMany(t => t.TargetTypes).Distinct();
		}

		static void WriteMovement(JsonWriter json, ActorInfo type)
		{
			if (type.TraitInfoOrDefault<AircraftInfo>() is AircraftInfo aircraft)
				json.Put("domain", "air").Put("speed", new WDist(aircraft.Speed)).Put("hovers", aircraft.CanHover);
			else if (type.TraitInfoOrDefault<MobileInfo>() is MobileInfo mobile)
				json.Put("domain", mobile.LocomotorInfo.TerrainSpeeds.ContainsKey("Water") ? "sea" : "land").Put("speed", new WDist(mobile.Speed))
					.Put("sharesCell", mobile.LocomotorInfo.SharesCell).Put("crushes", mobile.LocomotorInfo.Crushes.Contains("infantry"));
		}

		static void WriteProduction(JsonWriter json, ActorInfo type, int cost)
		{
			if (type.TraitInfoOrDefault<BuildableInfo>() is BuildableInfo buildable)
				json.Put("queue", buildable.Queue.FirstOrDefault() ?? "").Put("prerequisites", buildable.Prerequisites).Put("limit", buildable.BuildLimit)
					.Put("buildTicks", (buildable.BuildDuration < 0 ? cost : buildable.BuildDuration) * buildable.BuildDurationModifier / 100)
					.Put("builtAt", buildable.BuildAtProductionType ?? buildable.Queue.FirstOrDefault() ?? "");

			json.Put("produces", type.TraitInfos<ProductionInfo>().SelectMany(p => p.Produces));
			json.Each("provides", type.TraitInfos<ProvidesPrerequisiteInfo>(), p =>
				json.Object().Put("name", p.Prerequisite ?? type.Name).Put("factions", p.Factions).Put("requires", p.RequiresPrerequisites).EndObject());
		}

		static void WriteBuilding(JsonWriter json, ActorInfo type)
		{
			if (type.TraitInfoOrDefault<BuildingInfo>() is not BuildingInfo building)
				return;

			var value = type.TraitInfoOrDefault<CustomSellValueInfo>()?.Value ?? type.TraitInfoOrDefault<ValuedInfo>()?.Cost ?? 0;
			json.Put("refund", value * (type.TraitInfos<SellableInfo>().FirstOrDefault()?.RefundPercent ?? 0) / 100);

			var size = building.Dimensions;
			json.Put("footprint", Enumerable.Range(0, size.Y).Select(y =>
					new string(Enumerable.Range(0, size.X).Select(x => (char)building.Footprint[new CVec(x, y)]).ToArray())))
				.Put("onWater", building.TerrainTypes.Contains("Water"))
				.Put("adjacent", type.TraitInfoOrDefault<RequiresBuildableAreaInfo>()?.Adjacent ?? 0)
				.Put("baseRadius", type.TraitInfoOrDefault<BaseProviderInfo>()?.Range ?? WDist.Zero);

			var centre = new WVec(size.X * 512, size.Y * 512, 0) + building.LocalCenterOffset;
			var docks = type.TraitInfos<DockHostInfo>().Select(d => centre + d.DockOffset).Select(v => new CVec(v.X / 1024, v.Y / 1024));
			json.Each("doors", type.TraitInfos<ExitInfo>().Select(e => e.ExitCell).Concat(docks).Distinct(), c => json.Pair(null, c.X, c.Y));
		}

		static void WriteWeapons(JsonWriter json, ActorInfo type, Ruleset rules)
		{
			var attack = type.TraitInfos<AttackBaseInfo>().FirstOrDefault();
			var crew = attack is AttackGarrisonedInfo
				? type.TraitInfos<CargoInfo>().SelectMany(c => c.InitialUnits).Select(u => rules.Actors[u.ToLowerInvariant()])
				: new[] { type };
			var armaments = crew.SelectMany(c => c.TraitInfos<ArmamentInfo>()).Where(a => attack?.Armaments.Contains(a.Name) ?? false);
			json.Put("indirect", attack?.TargetFrozenActors ?? false);
			json.Each("weapons", armaments, a => WriteWeapon(json, null, a.WeaponInfo, Internals.Volley(attack, a.WeaponInfo)));
			if (Internals.DeathBlast(type) is WeaponInfo blast)
				WriteWeapon(json, "deathBlast", blast, (1, 1));
		}

		static void WriteWeapon(JsonWriter json, string key, WeaponInfo weapon, (int Shots, int Ticks) volley)
		{
			var (speed, scatter) = weapon.Projectile switch
			{
				BulletInfo bullet => (bullet.Speed[0], bullet.Inaccuracy),
				MissileInfo missile => (missile.Speed, WDist.Zero),
				_ => (WDist.Zero, WDist.Zero),
			};

			json.Object(key).Put("range", weapon.Range).Put("minRange", weapon.MinRange).Put("shots", volley.Shots).Put("reloadTicks", volley.Ticks)
				.Put("speed", speed).Put("scatter", scatter).Put("targets", weapon.ValidTargets).Put("spares", weapon.InvalidTargets);
			json.Each("warheads", weapon.Warheads.OfType<DamageWarhead>().Where(w => w.Damage != 0), warhead =>
			{
				var spread = warhead as SpreadDamageWarhead;
				json.Object().Put("damage", warhead.Damage * (spread?.Falloff[0] ?? 100) / 100).Put("spread", spread?.Spread ?? WDist.Zero)
					.Put("targets", warhead.ValidTargets).Put("spares", warhead.InvalidTargets).Put("damageTypes", warhead.DamageTypes).Object("versus");
				foreach (var (armor, percent) in warhead.Versus)
					json.Put(armor, percent);
				json.EndObject().EndObject();
			});
			json.EndObject();
		}

		static void WritePower(JsonWriter json, SupportPowerInfo power, Ruleset rules)
		{
			var kind = PowerKind(power, rules);
			json.Object().Put("key", power.OrderName).Put("kind", kind).Put("chargeTicks", power.ChargeInterval);
			if (power is NukePowerInfo nuke)
			{
				var heads = nuke.WeaponInfo.Warheads.OfType<SpreadDamageWarhead>().ToList();
				var blast = Enumerable.Range(0, LongestBlast).Select(cells => heads.Sum(head => Internals.DamageAt(head, WDist.FromCells(cells))));
				json.Put("delayTicks", nuke.MissileDelay + nuke.FlightDelay).Each("blast", blast.TakeWhile(d => d > 0), d => json.Put(null, d));
			}
			else if (kind is "shield" or "chronoshift")
			{
				var (ticks, rows) = Internals.Effect(power);
				json.Put("durationTicks", ticks).Put("footprint", rows);
			}

			json.EndObject();
		}

		static string PowerKind(SupportPowerInfo power, Ruleset rules) => power switch
		{
			NukePowerInfo => "nuke",
			AirstrikePowerInfo strike => rules.Actors[strike.UnitType.ToLowerInvariant()].HasTraitInfo<ArmamentInfo>() ? "airstrike" : "recon",
			ParatroopersPowerInfo => "paratroopers",
			GrantExternalConditionPowerInfo => "shield",
			_ => Internals.IsChronoshift(power) ? "chronoshift" : "other",
		};
	}
}
