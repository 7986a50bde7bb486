using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityPose = UnityEngine.Pose;

namespace Talus.Unity
{
    /// <summary>
    /// Swings a character's hair, tails and cloth after its animation. It goes on the character's root.
    /// </summary>
    [AddComponentMenu("Talus/Bone Chain"), DefaultExecutionOrder(ExecutionOrder.BoneChains)]
    public sealed class TalusBoneChain : TalusComponent
    {
        [Section(Section.Chains)]
        [Tooltip("A rig file or a VRM 1.0, renamed to end in .bytes. Its bones are found by name.")]
        public TextAsset rigFile;

        [Tooltip("What swings."), ShowWhen(nameof(rigFile))]
        public List<ChainSettings> chains = new List<ChainSettings>();

        [Tooltip("Ties between chains."), ShowWhen(nameof(rigFile))]
        public List<BoneLinkSettings> links = new List<BoneLinkSettings>();

        [Section(Section.Collision), Tooltip("The character's own shapes."), ShowWhen(nameof(rigFile))]
        public List<BoneColliderSettings> colliders = new List<BoneColliderSettings>();

        [Tooltip("Sweeps each bone against the world, meshes and terrain included. It costs a query for each bone.")]
        public bool sweptWorldCollision;

        [Section(Section.SimpleWorldCollision), Tooltip("Pushes the bones out of the simple shapes around them.")]
        public bool simpleWorldCollision;

        [Tooltip("Local gathers for itself. Shared takes a publisher's shapes. "
            + "Auto shares while there is a publisher.")]
        [ShowWhen(nameof(simpleWorldCollision), true)]
        public GatherSource source = GatherSource.Local;

        [Tooltip("That of the publisher to share, under the same topmost body.")]
        [ShowWhen(nameof(source), GatherSource.Shared, GatherSource.Auto)]
        public string sharingTag = "";

        [Tooltip("While it shares, the publisher's settings hold instead.")]
        public GatherSettings gather = new GatherSettings();

        [Section(Section.Gravity), Tooltip("Uses Gravity below, in place of what its body feels.")]
        public bool overrideGravity;

        [Tooltip("m/s²."), ShowWhen(nameof(overrideGravity), true)]
        public Vector3 gravity = new Vector3(0, -9.8f, 0);

        [Section(Section.Wind), Tooltip("m/s in world space. It is read in every frame.")]
        public Vector3 wind;

        [Tooltip("How much the wind varies, as a share of its speed."), Min(0)]
        public float gustStrength = 0.5f;

        [Tooltip("Hz."), Min(0)]
        public float gustFrequency = 1;

        [Tooltip("The same seed gives the same gusts.")]
        public int windSeed;

        [Section(Section.Advanced), Tooltip("Hz, of the fixed substeps."), Range(15, 1000)]
        public float substepRate = 60;

        [Tooltip("The most substeps in one frame. Time beyond them is dropped."), Min(1)]
        public int maxSubsteps = 8;

        [Tooltip("m/s. Faster travel is taken for a teleport."), Min(0)]
        public float teleportSpeed = 50;

        [Tooltip("rad/s. Faster turning is taken for a teleport."), Min(0)]
        public float teleportTurnSpeed = 60;

        [Tooltip("Seconds that are simulated at once in the first frame."), Range(0, 10)]
        public float warmUp;

        private Rig rig;
        private BoneSet bones;
        [NonSerialized] private RigBonePose[] poses;
        [NonSerialized] private bool[] swings;
        private bool hasTeleported;

        /// <summary>The library's rig. It is replaced when this is disabled or scripts reload.</summary>
        public Rig Native
        {
            get
            {
                Require();
                return rig;
            }
        }

        internal override bool IsMade => rig != null;

        /// <summary>Says that the character has jumped to where it is, so that its bones do not feel that.</summary>
        public void NotifyTeleport() => hasTeleported = true;

        private protected override void Push(World world)
        {
            bones?.Rewind();
            var owner = CarrierOf(transform);
            var def = ToDef();
            def.Owner = Needs(owner) ? owner.MainBody.Id : default;
            var gatherDef = gather.ToDef(world);
            var (transforms, parts, ties, shapes) = rigFile != null ? FileParts() : OwnParts();
            if (IsMade) rig.SetParts(parts, ties, shapes);
            else rig = Rig.Create(parts, ties, shapes);
            (bones, poses, swings) = (new BoneSet(transforms), new RigBonePose[parts.Length], new bool[parts.Length]);
            for (var at = 0; at < parts.Length; at++)
            {
                if (parts[at].Simulated) swings[at] = swings[parts[at].Parent] = true;
            }
            rig.SetDef(def);
            rig.SetGatherDef(gatherDef);
        }

        private protected override void Remove()
        {
            bones.Rewind();
            rig.Dispose();
            (rig, bones) = (null, null);
        }

        private void LateUpdate()
        {
            Simulation?.Flush();
            if (!IsMade) return;
            if (!bones.Rewind())
            {
                Remove();
                Apply();
                return;
            }
            var frame = RigFrame.Defaults();
            var (model, scale) = (transform.GetPose(), Mathf.Abs(transform.lossyScale.x));
            (frame.Rig, frame.Pose, frame.Scale, frame.Wind, frame.Teleported) =
                (rig.Id, model, scale, wind, hasTeleported);
            hasTeleported = false;
            for (var at = 0; at < poses.Length; at++) poses[at] = InModel(bones.Bones[at], model, scale);
            Simulation.World.UpdateRig(stackalloc[] { frame }, poses, poses, Time.deltaTime);
            foreach (var at in bones.ParentsFirst)
            {
                if (swings[at])
                {
                    bones.Bones[at].SetPose(model.Times(new UnityPose(poses[at].Position * scale, poses[at].Rotation)));
                }
            }
            bones.Remember();
        }

        private static RigBonePose InModel(Transform bone, UnityPose model, float scale)
        {
            var local = bone.GetPose().In(model);
            return new RigBonePose { Position = local.position / scale, Rotation = local.rotation.normalized };
        }

        private (Transform[], RigBone[], RigLink[], RigCollider[]) FileParts()
        {
            var file = Borrow(rigFile, nameof(Rig), () => Rig.LoadBytes(rigFile.bytes, Handedness.Left));
            var parts = file.GetBones();
            return (BoneSet.Named(transform, parts.Length, file.GetBoneName), parts, file.GetLinks(),
                file.GetColliders());
        }

        private (Transform[], RigBone[], RigLink[], RigCollider[]) OwnParts()
        {
            var rooted = chains.FindAll(chain => chain.root != null);
            if (rooted.Count == 0) throw new InvalidOperationException("none of its chains has a root");
            var tied = links.FindAll(link => link.first != null && link.second != null);
            var transforms = BoneSet.Sorted(rooted.SelectMany(chain => chain.Bones)
                .Concat(tied.SelectMany(link => new[] { link.first, link.second }))
                .Concat(colliders.Select(shape => shape.bone)));
            var parts = new RigBone[transforms.Length];
            for (var at = 0; at < parts.Length; at++)
            {
                parts[at] = RigBone.Defaults();
                parts[at].Parent = BoneSet.ParentOf(transforms, at);
                parts[at].Rest = InModel(transforms[at], transform.GetPose(), Mathf.Abs(transform.lossyScale.x));
            }
            foreach (var chain in rooted) chain.ApplyTo(parts, transforms);
            return (transforms, parts, tied.Select(link => link.ToDef(transforms)).ToArray(),
                colliders.Select(shape => shape.ToDef(transforms)).ToArray());
        }

        private RigDef ToDef()
        {
            var def = RigDef.Defaults();
            def.SweptWorldCollision = sweptWorldCollision;
            def.SimpleWorldCollision = simpleWorldCollision;
            def.Source = source;
            def.Tag = GatherSettings.Tag(sharingTag);
            def.OverrideGravity = overrideGravity;
            def.Gravity = gravity;
            def.GustStrength = gustStrength;
            def.GustFrequency = gustFrequency;
            def.WindSeed = unchecked((ulong)windSeed);
            def.SubstepRate = substepRate;
            def.MaxSubsteps = (uint)maxSubsteps;
            def.TeleportSpeed = teleportSpeed;
            def.TeleportTurnSpeed = teleportTurnSpeed;
            def.WarmUp = warmUp;
            return def;
        }
    }
}
