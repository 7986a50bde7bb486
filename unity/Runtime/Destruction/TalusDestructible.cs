using System;
using System.Collections.Generic;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>
    /// Something that breaks. It collides by its own chunks, and draws them in place of its Mesh Renderer.
    /// Its transform only says where it starts.
    /// </summary>
    [AddComponentMenu("Talus/Destructible"), DisallowMultipleComponent]
    public sealed class TalusDestructible : TalusActor
    {
        [Section(Section.Fracture)]
        [Tooltip("What the Fracture button saves, or any destructible .glb renamed to end in .bytes. "
            + "With none, the mesh is cut when the game starts.")]
        public TextAsset destructibleFile;

        [Tooltip("The scale that the file already has in it. The Fracture button sets it.")]
        public Vector3 fileScale = Vector3.one;

        [Tooltip("How the Mesh Filter's mesh is cut.")]
        public FractureSettings fracture = new FractureSettings();

        [Tooltip("Cuts chunks further while the game runs.")]
        public ShatteringSettings shatter = new ShatteringSettings();

        [Tooltip("For cut faces. With none, they have the Mesh Renderer's first material.")]
        public UnityEngine.Material interiorMaterial;

        [Section(Section.Anchors), Tooltip("What is bonded to the world. With none, it is free and falls.")]
        public List<AnchorSettings> anchors = new List<AnchorSettings> { new AnchorSettings() };

        [Section(Section.Material)]
        [Tooltip("Health, weight and strength. The Fracture button's chunks all have the first; a file's may name "
            + "others.")]
        public List<SubstanceSettings> substances = new List<SubstanceSettings> { new SubstanceSettings() };

        [Section(Section.ImpactDamage), Tooltip("How collisions become damage.")]
        public ImpactDamageSettings impact = new ImpactDamageSettings();

        [Tooltip("For each depth, the N·s with which one hit parts a chunk's children. "
            + "The last serves all greater depths.")]
        public List<float> strainLimits = new List<float>();

        [Section(Section.Stress), Tooltip("How weight and spin break it.")]
        public StressSolverSettings stress = new StressSolverSettings();

        [Section(Section.Debris), Tooltip("Of several that match a piece, the shortest lifetime wins.")]
        public List<DebrisFilterSettings> debrisFilters = new List<DebrisFilterSettings>();

        [Section(Section.Collision)]
        [Tooltip("For pieces that broke free and hold at most half the volume. Default is that of the rest.")]
        [PresetName]
        public string loosePreset = "";

        [Section(Section.EventCallback), Tooltip("Raises Broke when a piece gets a body of its own.")]
        public bool notifyBreak = true;

        [Tooltip("Raises Crumbled when a chunk comes apart with no bond left between its children.")]
        public bool notifyCrumble = true;

        [Tooltip("Raises Removed when debris is deleted.")]
        public bool notifyRemoval = true;

        [Tooltip("Raises Trailed for fast pieces, for dust and smoke.")]
        public bool notifyTrailing;

        [Tooltip("Puts its breaks in the world's cosmetic stream.")]
        public bool notifyWorldBreak;

        [Tooltip("Puts its crumbles in the world's cosmetic stream.")]
        public bool notifyWorldCrumble;

        [Tooltip("Puts its removals in the world's cosmetic stream.")]
        public bool notifyWorldRemoval;

        [Tooltip("Pieces that cannot break further still ask for hits.")]
        public bool leafHitEvents;

        [Section(Section.Advanced), Tooltip("1/s, for each piece."), Min(0)]
        public float linearDamping;

        [Tooltip("1/s, for each piece."), Min(0)]
        public float angularDamping = 0.05f;

        [Tooltip("Chooses the lifetimes of its debris, and how it shatters.")]
        public int seed;

        // Unity keeps this through a domain reload.
        private byte[] keptDamage = Array.Empty<byte>();

        private Destructible destructible;
        private object madeFrom;
        private ChunkRenderer chunks;

        /// <summary>A piece got a body of its own. The event's item is one of its chunks.</summary>
        public event TalusEventHandler Broke;

        /// <summary>A chunk let go of all its children at once.</summary>
        public event TalusEventHandler Crumbled;

        /// <summary>Debris was deleted.</summary>
        public event TalusEventHandler Removed;

        /// <summary>See <see cref="notifyTrailing"/>.</summary>
        public event TalusEventHandler Trailed;

        /// <summary>
        /// The library's destructible. It is replaced when this is changed or disabled, or scripts reload.
        /// </summary>
        public Destructible Native
        {
            get
            {
                Require();
                return destructible;
            }
        }

        /// <summary>The one renderer of all its chunks.</summary>
        public SkinnedMeshRenderer Renderer
        {
            get
            {
                Require();
                chunks.Refresh();
                return chunks.Renderer;
            }
        }

        internal override bool IsMade => !destructible.Id.IsNull;

        internal override Body MainBody =>
            destructible.GetPieces() is { Length: > 0 } pieces ? destructible.World.Get(pieces[0].Body) : default;

        /// <summary>The scale at which its mesh is cut, rounded so that copies share their chunks.</summary>
        internal Vector3 CutScale
        {
            get
            {
                var scale = transform.lossyScale.Abs() * 1e4f;
                return new Vector3(Mathf.Round(scale.x), Mathf.Round(scale.y), Mathf.Round(scale.z)) / 1e4f;
            }
        }

        /// <summary>The scale that its asset already has in it.</summary>
        internal Vector3 AssetScale => destructibleFile != null ? fileScale : CutScale;

        /// <summary>
        /// Takes health from its bonds: in full out to half the radius, and none at the radius. What comes free
        /// leaves at up to <paramref name="speed"/> m/s.
        /// </summary>
        public void ApplyDamage(Vector3 center, float radius, float damage, float speed = 0) =>
            Native.ApplyDamage(Blast(center, radius, damage, speed));

        /// <summary>Makes it whole again, where its transform is now.</summary>
        public void Rebuild()
        {
            Require();
            Remove();
            Apply();
        }

        /// <summary>
        /// The transform that draws a chunk, to hang effects on. Null once the chunk has come apart or gone.
        /// </summary>
        public Transform GetPiece(int chunk)
        {
            _ = Renderer;
            return chunks.PieceOf(chunk);
        }

        internal static Damage Blast(Vector3 center, float radius, float amount, float speed)
        {
            var damage = Damage.Defaults();
            (damage.Position, damage.InnerRadius, damage.OuterRadius, damage.Amount, damage.Push) =
                (center, radius / 2, radius, amount, speed);
            return damage;
        }

        internal static AssetFileDef LeftHanded()
        {
            var def = AssetFileDef.Defaults();
            def.Handedness = Handedness.Left;
            return def;
        }

        internal void NoticeChunks()
        {
            if (chunks != null) chunks.IsStale = true;
        }

        /// <summary>The material of each of an asset's surfaces.</summary>
        internal UnityEngine.Material[] Materials(Asset asset)
        {
            var outside = TryGetComponent(out MeshRenderer source)
                ? source.sharedMaterials : Array.Empty<UnityEngine.Material>();
            var surfaces = asset.GetSurfaces();
            var materials = new UnityEngine.Material[surfaces.Length];
            for (var at = 0; at < materials.Length; at++)
            {
                var isCut = surfaces[at].Interior;
                materials[at] = (isCut && interiorMaterial != null) || outside.Length == 0
                    ? interiorMaterial : outside[isCut ? 0 : Math.Min(at, outside.Length - 1)];
            }
            return materials;
        }

        internal override void AfterDraw()
        {
            chunks.Refresh();
            if (chunks.HasMoved()) chunks.FitBounds();
        }

        private protected override TalusEventHandler HandlerOf(EventKind kind) => kind switch
        {
            EventKind.Break => Broke,
            EventKind.Crumble => Crumbled,
            EventKind.Removal => Removed,
            EventKind.Trailing => Trailed,
            _ => base.HandlerOf(kind),
        };

        private protected override void Push(World world)
        {
            var mesh = this.FilteredMesh();
            var loose = destructibleFile != null
                ? Borrow(destructibleFile, nameof(Asset), () => Asset.LoadBytes(destructibleFile.bytes, LeftHanded()))
                : Borrow(mesh, fracture.Key(CutScale), () => fracture.Cut(mesh, CutScale));
            var asset = loose;
            foreach (var anchor in anchors)
            {
                var (before, bonds) = (asset, anchor.ToDef(AssetScale));
                asset = Borrow(null, (before, new Contents<AnchorDef>(bonds)), () => before.CreateAnchored(bonds));
            }
            var def = ToDef(asset);
            var body = Fill(BodyDef.Defaults());
            (body.Preset, body.LinearDamping, body.AngularDamping) = (PresetOf(preset), linearDamping, angularDamping);

            // The library fixes these when it makes a destructible.
            var from = (new Contents<DestructibleDef>(def), new Contents<BodyDef>(body));
            if (!IsMade || !from.Equals(madeFrom) || !destructible.Exists)
            {
                def.Pose = transform.GetPose();
                var made = world.CreateDestructible(def, body);
                var old = destructible.Exists ? destructible.GetDef() : default;
                if (old.Asset == def.Asset && old.Scale.Equals(def.Scale)) KeepDamage();
                if (IsMade) Remove();
                (destructible, madeFrom) = (made, from);
                MarkDependents();
            }
            if (Simulation.IsDrawn) Show(loose);
            PushSettings();
            if (keptDamage.Length == 0) return;
            var damage = keptDamage;
            keptDamage = Array.Empty<byte>();
            destructible.LoadFullState(damage);
            NoticeChunks();
        }

        private protected override void Remove()
        {
            if (destructible.Exists && Lifetime.IsReloading) KeepDamage();
            if (destructible.Exists) destructible.Destroy();
            if (chunks != null && TryGetComponent(out MeshRenderer source)) source.forceRenderingOff = false;
            Simulation.Stepped.Remove(this);
            chunks?.Dispose();
            (destructible, chunks) = (default, null);
        }

        private void KeepDamage() => keptDamage = destructible.SaveFullState(exact: true);

        private DestructibleDef ToDef(Asset asset)
        {
            var def = DestructibleDef.Defaults();
            var scale = transform.lossyScale;
            def.Asset = asset.Id;
            def.Scale = Vector3.Scale(CutScale.Over(AssetScale),
                new Vector3(Mathf.Sign(scale.x), Mathf.Sign(scale.y), Mathf.Sign(scale.z)));
            def.LoosePreset = PresetOf(loosePreset);
            def.UserData = Id;
            def.Seed = unchecked((uint)seed);
            def.NotifyBreak = notifyBreak;
            def.NotifyCrumble = notifyCrumble;
            def.NotifyRemoval = notifyRemoval;
            def.NotifyTrailing = notifyTrailing;
            def.NotifyWorldBreak = notifyWorldBreak;
            def.NotifyWorldCrumble = notifyWorldCrumble;
            def.NotifyWorldRemoval = notifyWorldRemoval;
            def.LeafHitEvents = leafHitEvents;
            return def;
        }

        private void PushSettings()
        {
            for (var slot = 0; slot < substances.Count; slot++)
            {
                destructible.SetSubstance((uint)slot, substances[slot].ToDef());
            }
            destructible.SetImpactSettings(impact.ToDef());
            destructible.SetStrainLimits(strainLimits.ToArray());
            destructible.SetStressSettings(stress.ToDef());
            destructible.SetShatterSettings(shatter.ToDef());
            destructible.SetDebrisFilters(debrisFilters.ConvertAll(filter => filter.ToDef()).ToArray());
        }

        private void Show(Asset asset)
        {
            var mesh = Borrow(null, (asset, nameof(Mesh)), () => ChunkMesh.Create(asset));
            if (chunks == null)
            {
                chunks = new ChunkRenderer(this, Simulation.Followers, destructible, mesh, asset.GetInfo());
                Simulation.Stepped.Add(this);
                chunks.Refresh();
            }
            chunks.Renderer.sharedMaterials = Materials(asset);
            if (!TryGetComponent(out MeshRenderer source)) return;
            source.forceRenderingOff = true;
            chunks.Renderer.shadowCastingMode = source.shadowCastingMode;
            chunks.Renderer.receiveShadows = source.receiveShadows;
        }
    }
}
